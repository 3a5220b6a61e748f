# Passes each order on with the time at which it came. One that is not JSON goes to QUEUE.ERRORS.
#
#   quoin flow test flow.yaml order.json
#   quoin put QUEUE.ORDERS --file order.json
#   quoin get QUEUE.ACCEPTED --wait 60 --details
name: accept-orders
from: {queue: QUEUE.ORDERS}
errors: QUEUE.ERRORS
steps:
  - parse: json
  - set: {property: {Accepted: "${time}"}}
  - put: QUEUE.ACCEPTED
