# Hears every price, and publishes the low ones again as offers. An offer is retained for later
# subscribers.
#
#   quoin flow test flow.yaml price.json
#   quoin publish prices/hardware --file price.json
#   quoin subscribe 'offers/#' --topics --count 1 --wait 60
name: offers
from: {topic: prices/#, queue: TOPIC.PRICES}
errors: TOPIC.ERRORS
steps:
  - route:
      - when: {json: /price, below: 5}
        steps:
          - set: {variable: {item: "${json:/item}"}}
          - body: {text: "Only ${json:/price} for a ${variable:item}"}
          - publish: {topic: "offers/${variable:item}", retain: true}
      - steps: [discard]
