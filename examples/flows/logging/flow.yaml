# Records each order in a file, in a table and on a queue, and each failure in the file.
#
#   quoin flow test flow.yaml order.json
#   quoin put LOGGING.ORDERS --file order.json
#   quoin get LOGGING.AUDIT --wait 60
#   cat orders.log
#   sqlite3 orders.db 'SELECT log_time, body FROM orders'
name: audit
from: {queue: LOGGING.ORDERS}
errors: LOGGING.ERRORS
steps:
  - log: {file: orders.log, text: "Order ${json:/id} came"}
  - log: {sqlite: orders.db, table: orders}
  - log: {queue: LOGGING.AUDIT, text: "Order ${json:/id} is for ${json:/quantity} of ${json:/item}"}
  - put: LOGGING.ACCEPTED
on_error:
  - log: {file: orders.log, text: "An order failed: ${error:cause}"}
