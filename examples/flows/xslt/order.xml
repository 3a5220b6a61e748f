<order id="17">
  <customer>Hinges &amp; Bolts</customer>
  <item code="hinge" quantity="4" price="2.50"/>
  <item code="bolt" quantity="100" price="0.12"/>
</order>
