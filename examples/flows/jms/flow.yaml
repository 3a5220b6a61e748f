# Joins a JMS program to one that cannot read an MQRFH2. The first flow makes a TextMessage with a
# JMSType and a property to select by. The second takes the JMS headers off what comes back.
#
#   quoin flow test flow.yaml order.json --flow to-jms
#   quoin put JMS.FROM.PLAIN --file order.json
#   quoin get JMS.TO.JAVA --wait 60 --details
#   quoin put JMS.FROM.JAVA shipped --property JMSType=status --property Item=hinge
#   quoin get JMS.TO.PLAIN --wait 60 --raw
flows:
  - name: to-jms
    from: {queue: JMS.FROM.PLAIN}
    errors: JMS.ERRORS
    steps:
      - set: {property: {JMSType: order, Item: "${json:/item}"}}
      - put: {queue: JMS.TO.JAVA, jms: true}

  - name: from-jms
    from: {queue: JMS.FROM.JAVA}
    errors: JMS.ERRORS
    steps:
      - body: {text: "${property:JMSType} of ${property:Item}: ${body}"}
      - put: {queue: JMS.TO.PLAIN, jms: false}
