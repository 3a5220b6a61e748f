# Answers in JSON from a ledger that speaks XML. The caller's reply queue and identifiers wait on
# BALANCE.STATE meanwhile. The second flow stands in for the ledger.
#
#   quoin flow test flow.yaml question.json --flow balance --answer BALANCE.LEDGER=statement.xml
#   quoin put BALANCE.QUESTIONS --file question.json --reply-to DEV.QUEUE.1 --message-id mine
#   quoin get DEV.QUEUE.1 --correlation-id mine --wait 60
flows:
  - name: balance
    from: {queue: BALANCE.QUESTIONS}
    errors: BALANCE.ERRORS
    steps:
      - set: {variable: {account: "${json:/account}"}}
      - body: {xml: "<enquiry account='${variable:account}'/>"}
      - request:
          queue: BALANCE.LEDGER
          replies: BALANCE.REPLIES
          state: BALANCE.STATE
          timeout: 30s
          on_timeout:
            - map: {error: the ledger has not answered}
            - reply
      - map:
          account: "${variable:account}"
          balance: {$number: "${xpath:/statement/closing}"}
      - reply
    on_error:
      - map: {error: "${error:cause}"}
      - reply

  - name: ledger
    from: {queue: BALANCE.LEDGER}
    errors: BALANCE.ERRORS
    steps:
      - body: {xml: "<statement><closing>1250.75</closing></statement>"}
      - reply
