import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import javax.jms.ConnectionFactory;
import javax.jms.DeliveryMode;
import javax.jms.JMSConsumer;
import javax.jms.JMSContext;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageFormatRuntimeException;
import javax.jms.MessageProducer;
import javax.jms.Queue;
import javax.jms.QueueBrowser;
import javax.jms.Session;

/** The driver's commands for selectors and browse locks. */
final class Selecting {
    private Selecting() {}

    /** Sends one message for each of the numbers 1 to 4, and answers with their identifiers. */
    static String sendSamples(Session session, Queue queue) throws JMSException {
        List<String> identifiers = new ArrayList<>();
        String[] colours = {"red", "gr\u00fcn", "<it's & more>", null};
        try (MessageProducer producer = session.createProducer(queue)) {
            for (int number = 1; number <= colours.length; ++number) {
                Message message = session.createTextMessage(Integer.toString(number));
                message.setStringProperty("colour", colours[number - 1]);
                message.setByteProperty("tiny", (byte) -number);
                message.setLongProperty("large", 10_000_000_000L * number);
                message.setFloatProperty("half", number / 2f);
                message.setBooleanProperty("even", number % 2 == 0);
                message.setJMSType("type" + number);
                message.setJMSCorrelationID(number < 3 ? "order " + number : "ID:0" + number);
                int mode = number == 3 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
                producer.send(message, mode, 9 - number, 0);
                identifiers.add(message.getJMSMessageID());
            }
        }
        return String.join(" ", identifiers);
    }

    /** Answers with what a browser sees and then, after a bar, with what a consumer receives. */
    static String browseAndReceive(Session session, Queue queue, String selector)
        throws JMSException {
        var texts = new StringBuilder();
        try (QueueBrowser browser = session.createBrowser(queue, selector)) {
            for (var messages = browser.getEnumeration(); messages.hasMoreElements();) {
                texts.append(((Message) messages.nextElement()).getBody(String.class));
            }
        }
        texts.append('|');
        try (MessageConsumer consumer = session.createConsumer(queue, selector)) {
            for (Message message; (message = consumer.receiveNoWait()) != null;) {
                texts.append(message.getBody(String.class));
            }
        }
        return texts.toString();
    }

    /** Answers with the identifier of each message that is got, and of the one that is unlocked. */
    static String lockAndUnlock(MQQueueManager manager, String name) throws MQException {
        // The client unlocks only through a queue that is open for input too.
        MQQueue owner = manager.accessQueue(name, CMQC.MQOO_BROWSE | CMQC.MQOO_INPUT_SHARED);
        MQQueue other = manager.accessQueue(name, CMQC.MQOO_INPUT_SHARED);
        var locked = new MQMessage();
        String identifiers = String.join(" ",
            identifierAfter(owner, locked, CMQC.MQGMO_BROWSE_FIRST | CMQC.MQGMO_LOCK),
            identifierAfter(other, new MQMessage(), CMQC.MQGMO_NO_WAIT),
            identifierAfter(owner, locked, CMQC.MQGMO_UNLOCK),
            identifierAfter(other, new MQMessage(), CMQC.MQGMO_NO_WAIT));
        manager.disconnect();
        return identifiers;
    }

    private static String identifierAfter(MQQueue queue, MQMessage message, int bits)
        throws MQException {
        var options = new MQGetMessageOptions();
        options.options = bits;
        queue.get(message, options);
        return "ID:" + HexFormat.of().formatHex(message.messageId);
    }

    /**
     * The first try asks for the wrong class, and so must leave the message for another consumer.
     */
    static String receiveBody(ConnectionFactory factory, Queue queue, String selector) {
        try (JMSContext context = factory.createContext();
            JMSConsumer mistaken = context.createConsumer(queue, selector)) {
            try {
                return "unexpectedly " + mistaken.receiveBody(byte[].class, 10_000);
            } catch (MessageFormatRuntimeException expected) {
                return context.createConsumer(queue, selector).receiveBodyNoWait(String.class);
            }
        }
    }
}
