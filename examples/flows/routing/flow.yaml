# Sends each order to the first queue whose condition it meets.
#
#   quoin flow test flow.yaml order.xml
#   quoin put ROUTING.ORDERS --file order.xml
#   quoin get ROUTING.REVIEW --wait 60
#   quoin put ROUTING.ORDERS --file order.json --property Language=json
#   quoin get ROUTING.EUROPE --wait 60
name: route-orders
from: {queue: ROUTING.ORDERS}
errors: ROUTING.ERRORS
steps:
  - route:
      - when: {descriptor: Priority, at_least: 8}
        put: ROUTING.URGENT
      - when: {property: Language, equals: json}
        steps:
          - route:
              - when: {json: /region, one_of: [EU, UK]}
                put: ROUTING.EUROPE
              - put: ROUTING.OTHER
      - when: {xpath: "/order/total > 10000"}
        put: ROUTING.REVIEW
      - put: ROUTING.OTHER
