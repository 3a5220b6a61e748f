# A SOAP service that routes each order, turns it into a dispatch note, queues that and returns it.
# The check fills in a free port.
name: soap-routing-transformation
from: {soap: {port: PORT, path: /dispatch}}
errors: DISPATCH.ERRORS
steps:
  - route:
      - when: {xpath: "/order/customer = 'C-00001'"}
        steps:
          - fail: This customer's account is closed
      - when: {xpath: "/order/total < 20"}
        put: DISPATCH.SMALL
      - when: {xpath: "/order/@region = 'EU'"}
        steps:
          - xslt: dispatch.xsl
          - put: DISPATCH.EUROPE
      - put: DISPATCH.EXPORT
  - reply
