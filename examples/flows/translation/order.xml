<order id="17"><item>hinge</item><total>10.00</total><paid>true</paid></order>
