# Asks a web service for the price of each order. The second flow stands in for that service.
#
#   quoin flow test flow.yaml order.json --flow pricing \
#       --answer http://127.0.0.1:8082/prices/hinge=price.json
#   amqsput CALL.ORDERS QM1 < order.json
flows:
  - name: pricing
    from: {queue: CALL.ORDERS}
    errors: CALL.ERRORS
    steps:
      # The reply will replace the body.
      - set: {variable: {id: "${json:/id}"}}
      - call:
          url: "http://127.0.0.1:8082/prices/${json:/item}"
          method: GET
          timeout: 5s
          accept: [404]
      - route:
          - when: {http: status, equals: 404}
            steps:
              - fail: "order ${variable:id} is for an item that has no price"
          - steps:
              - body: {json: '{"id": "${variable:id}", "price": ${json:/price}}'}
              - put: CALL.PRICED

  - name: price-list
    from:
      http: {port: 8082, path: /prices/*, methods: [GET]}
    steps:
      - route:
          - when: {http: subpath, equals: hinge}
            steps:
              - body: {json: '{"price": 2.40}'}
              - reply
          - steps:
              - reply: {status: 404}
