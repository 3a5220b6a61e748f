# Quotes for a trip: it asks the airline once and the hotel for each night, and answers when all
# have replied or after 30 seconds. The other two flows stand in for those back ends.
#
#   quoin flow test flow.yaml trip.xml --flow quotes \
#       --answer QUOTES.AIRLINE=fare.xml --answer QUOTES.HOTEL=rate.xml
#   quoin put QUOTES.TRIPS --file trip.xml --reply-to DEV.QUEUE.1
#   quoin get DEV.QUEUE.1 --wait 60
flows:
  - name: quotes
    from: {queue: QUOTES.TRIPS}
    errors: QUOTES.ERRORS
    steps:
      - aggregate:
          replies: QUOTES.REPLIES
          state: QUOTES.STATE
          timeout: 30s
          requests:
            - name: flight
              queue: QUOTES.AIRLINE
              steps:
                - body: {xml: "<seat to='${xpath:/trip/@to}'/>"}
            - name: room
              queue: QUOTES.HOTEL
              for_each: {xpath: /trip/night}
      - body:
          xml: "<quote complete='${xpath:/replies/@complete}'>${xpath:sum(//reply/*)}</quote>"
      - reply

  - name: airline
    from: {queue: QUOTES.AIRLINE}
    errors: QUOTES.ERRORS
    steps:
      - body: {xml: "<fare to='${xpath:/seat/@to}'>410</fare>"}
      - reply

  - name: hotel
    from: {queue: QUOTES.HOTEL}
    errors: QUOTES.ERRORS
    steps:
      - body: {xml: "<rate day='${xpath:/night}'>80</rate>"}
      - reply
