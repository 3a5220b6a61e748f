# Turns a shop's order into the shape that the warehouse wants.
#
#   quoin flow test flow.yaml order.json
#   quoin put MAPPING.ORDERS --file order.json
#   quoin get MAPPING.PICKING --wait 60
name: picking-lists
from: {queue: MAPPING.ORDERS}
errors: MAPPING.ERRORS
steps:
  - map:
      reference: "order-${json:/id}"
      town: "${json:/customer/address/town}"
      gift: "${json:/gift|false}"
      lines:
        $each: {json: /items}
        $map: {sku: "${json:/code}", count: "${json:/quantity}"}
  - put: MAPPING.PICKING
