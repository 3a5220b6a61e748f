<offer currency="EUR">
<line sku="P-10000"><available>12</available><days>2</days><price>4.80</price></line>
<line sku="P-17919"><available>40</available><days>1</days><price>17.95</price></line>
<line sku="P-25838"><available>3</available><days>9</days><price>30.10</price></line>
<line sku="P-33757"><available>75</available><days>1</days><price>43.00</price></line>
<line sku="P-41676"><available>8</available><days>4</days><price>55.25</price></line>
<terms>Carriage paid, 30 days</terms>
</offer>
