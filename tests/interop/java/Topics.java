import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.MQTopic;
import com.ibm.mq.constants.CMQC;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageProducer;
import javax.jms.Session;
import javax.jms.TextMessage;
import javax.jms.Topic;

/** The driver's commands for publishing and subscribing. The test gives each consumer a label. */
final class Topics {
    private final Map<String, MessageConsumer> consumers = new HashMap<>();

    /** The words are "topic", a command, and its arguments. */
    String run(Session session, String[] words) throws JMSException {
        switch (words[1]) {
            case "publish" -> publish(session, words[2], words[3], words[4]);
            case "subscribe" ->
                consumers.put(words[2], subscribe(session, words[3], words[4], words[5]));
            case "leave" -> consumers.remove(words[2]).close();
            case "unsubscribe" -> session.unsubscribe(words[2]);
            default -> {
                return drain(consumers.get(words[2]));
            }
        }
        return "ok";
    }

    private static void publish(Session session, String topic, String text, String colour)
        throws JMSException {
        try (MessageProducer producer = session.createProducer(session.createTopic(topic))) {
            Message message = session.createTextMessage(text);
            message.setStringProperty("colour", colour);
            producer.send(message);
        }
    }

    private static MessageConsumer subscribe(
        Session session, String kind, String name, String selector) throws JMSException {
        Topic topic = session.createTopic(name);
        return switch (kind) {
            case "durable" -> session.createDurableSubscriber(topic, "name", selector, false);
            case "shared" -> session.createSharedConsumer(topic, "name", selector);
            case "shared-durable" -> session.createSharedDurableConsumer(topic, "name", selector);
            default -> session.createConsumer(topic, selector, kind.equals("no-local"));
        };
    }

    private static String drain(MessageConsumer consumer) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (Message message; (message = consumer.receiveNoWait()) != null;) {
            texts.add(message.getJMSDestination() + "=" + ((TextMessage) message).getText());
        }
        return String.join(" ", texts);
    }

    /** Subscribes, publishes and receives, and answers with the topic and the text. */
    static String withBaseClasses(MQQueueManager manager, String text) throws Exception {
        MQTopic subscriber = manager.accessTopic(
            "#", "DEV.BASE.TOPIC", CMQC.MQTOPIC_OPEN_AS_SUBSCRIPTION, CMQC.MQSO_CREATE);
        MQTopic publisher = manager.accessTopic(
            "base", "DEV.BASE.TOPIC", CMQC.MQTOPIC_OPEN_AS_PUBLICATION, CMQC.MQOO_OUTPUT);
        var sent = new MQMessage();
        sent.writeUTF(text);
        publisher.put(sent);
        var got = new MQMessage();
        var options = new MQGetMessageOptions();
        options.options = CMQC.MQGMO_PROPERTIES_IN_HANDLE;
        subscriber.get(got, options);
        subscriber.close();
        manager.disconnect();
        return got.getStringProperty("mqps.Top") + "=" + got.readUTF();
    }
}
