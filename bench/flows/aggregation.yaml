# Asks four suppliers about each order, logs what they said, and answers.
name: aggregation-logging
from: {queue: SUPPLY.REQUESTS}
errors: SUPPLY.ERRORS
steps:
  - aggregate:
      replies: SUPPLY.REPLIES
      state: SUPPLY.STATE
      timeout: 30s
      requests:
        - {name: first, queue: SUPPLIER.1}
        - {name: second, queue: SUPPLIER.2}
        - {name: third, queue: SUPPLIER.3}
        - {name: fourth, queue: SUPPLIER.4}
  - log: supply.log
  - reply
