<?xml version="1.0" encoding="UTF-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <Pay xmlns="urn:example:payments">
      <payee>Hinges &amp; Brackets Ltd</payee>
      <amount>120.50</amount>
    </Pay>
  </soap:Body>
</soap:Envelope>
