# Makes an invoice of each order, in the currency that the message's property names.
#
#   quoin flow test flow.yaml order.xml --property Currency=CHF
#   quoin put XSLT.ORDERS --file order.xml --property Currency=CHF
#   quoin get XSLT.INVOICES --wait 60
name: invoices
from: {queue: XSLT.ORDERS}
errors: XSLT.ERRORS
steps:
  - xslt: {file: order-to-invoice.xsl, parameters: {currency: "${property:Currency|EUR}"}}
  - put: XSLT.INVOICES
