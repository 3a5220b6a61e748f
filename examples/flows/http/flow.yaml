# Takes orders by HTTP, and answers once each is safe on a queue.
#
#   quoin flow test flow.yaml order.json
#   curl -i --json @order.json http://127.0.0.1:8080/orders
name: orders-by-http
from:
  http: {port: 8080, path: /orders, persistent: true}
steps:
  - route:
      - when: {json: /quantity, above: 0}
        put: HTTP.ORDERS
      - steps:
          - fail: {cause: an order needs a quantity above 0, status: 422}
  - body: {json: '{"accepted": "${json:/id}", "channel": "${header:x-channel|web}"}'}
  - reply: {status: 201}
