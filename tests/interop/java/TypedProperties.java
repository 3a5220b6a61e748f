import java.util.TreeMap;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.Queue;
import javax.jms.Session;
import javax.jms.TextMessage;

/** Messages with a property of each type that JMS has. */
final class TypedProperties {
    private TypedProperties() {}

    static Message create(Session session) throws JMSException {
        Message message = session.createTextMessage("Gr\u00fc\u00dfe");
        message.setJMSType("from-Java");
        message.setJMSCorrelationID("order 7");
        message.setBooleanProperty("jBoolean", true);
        message.setByteProperty("jByte", Byte.MIN_VALUE);
        message.setShortProperty("jShort", Short.MAX_VALUE);
        message.setIntProperty("jInteger", Integer.MIN_VALUE);
        message.setLongProperty("jLong", Long.MAX_VALUE);
        message.setFloatProperty("jFloat", 1.5e10f);
        message.setDoubleProperty("jDouble", Double.NEGATIVE_INFINITY);
        message.setStringProperty("jString", " <\"\u20ac\ud83d\ude00\" & 'J'> ");
        message.setFloatProperty("jTiny", Float.MIN_VALUE);
        message.setDoubleProperty("jTinier", Double.MIN_VALUE);
        message.setStringProperty("jControl", "a\0b\1");
        message.setStringProperty("jNull", null);
        return message;
    }

    /**
     * The next message's text, type and correlation identifier, then each property as
     * name:class:value.
     */
    static String describeNext(Session session, Queue queue) throws JMSException {
        try (MessageConsumer consumer = session.createConsumer(queue)) {
            var message = (TextMessage) consumer.receiveNoWait();
            var properties = new TreeMap<String, String>();
            for (var names = message.getPropertyNames(); names.hasMoreElements();) {
                var name = (String) names.nextElement();
                Object value = message.getObjectProperty(name);
                if (!name.startsWith("JMS")) {
                    properties.put(name,
                        name + ":" + (value == null ? "" : value.getClass().getSimpleName()) + ":"
                            + value);
                }
            }
            return String.join("\t", message.getText(), message.getJMSType(),
                message.getJMSCorrelationID(), String.join("\t", properties.values()));
        }
    }
}
