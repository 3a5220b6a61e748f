# A SOAP 1.1 and 1.2 service that queues payments, and refuses large ones with a fault of its WSDL.
#
#   quoin flow test flow.yaml pay.xml
#   curl http://127.0.0.1:8081/payments?wsdl
#   curl -H 'Content-Type: text/xml' --data-binary @pay.xml http://127.0.0.1:8081/payments
name: payments-by-soap
from:
  soap: {port: 8081, path: /payments, wsdl: payments.wsdl, persistent: true}
namespaces: {p: "urn:example:payments"}
steps:
  - route:
      - when: {xpath: "/p:Pay/p:amount > 10000"}
        steps:
          # A caller who speaks SOAP 1.2 gets this fault in that version.
          - body:
              xml: |
                <soap:Fault xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
                  <faultcode>soap:Client</faultcode>
                  <faultstring>${xpath:/p:Pay/p:amount} is over the limit</faultstring>
                  <detail>
                    <OverLimit xmlns="urn:example:payments"><limit>10000</limit></OverLimit>
                  </detail>
                </soap:Fault>
      - when: {xpath: "/p:Pay/p:amount > 0"}
        steps:
          - put: SOAP.PAYMENTS
          - body:
              xml: |
                <PayResponse xmlns="urn:example:payments">
                  <payee>${xpath:/p:Pay/p:payee}</payee>
                  <state>queued</state>
                </PayResponse>
      - steps:
          - fail: {cause: the request must be a Pay with an amount above 0, status: 400}
  - reply
