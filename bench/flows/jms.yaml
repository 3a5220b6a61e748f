# From one JMS program to another, turning each order into a dispatch note.
name: jms-transformation
from: {queue: SHOP.ORDERS}
errors: SHOP.ERRORS
steps:
  - xslt: dispatch.xsl
  - put: {queue: WAREHOUSE.NOTES, jms: true}
