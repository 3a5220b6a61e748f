# One flow turns XML into JSON, and the other JSON into XML.
#
#   quoin flow test flow.yaml order.xml --flow to-json
#   quoin put TRANSLATION.XML.IN --file order.xml
#   quoin get TRANSLATION.JSON.OUT --wait 60
#   quoin put TRANSLATION.JSON.IN --file status.json
#   quoin get TRANSLATION.XML.OUT --wait 60
flows:
  - name: to-json
    from: {queue: TRANSLATION.XML.IN}
    errors: TRANSLATION.ERRORS
    steps:
      # XML does not say what may repeat, or what is a number.
      - to_json: {arrays: [item], numbers: ["@id", total], booleans: [paid], drop_root: true}
      - put: TRANSLATION.JSON.OUT

  - name: to-xml
    from: {queue: TRANSLATION.JSON.IN}
    errors: TRANSLATION.ERRORS
    steps:
      - to_xml: {root: status}
      - put: TRANSLATION.XML.OUT
