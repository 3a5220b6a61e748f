<order id="17"><total>12500.00</total></order>
