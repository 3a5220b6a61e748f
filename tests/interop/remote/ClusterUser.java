import com.ibm.mq.MQException;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Locale;

/**
 * ClusterUser PORT PORT PORT: sends from the first member of a cluster to the other two, and prints
 * a line of what it saw for each scenario.
 */
public final class ClusterUser {
    private static final long PATIENCE_MILLISECONDS = 120_000;
    private static final String CHANNEL = "DEV.APP.SVRCONN";

    private ClusterUser() {}

    private static MQConnectionFactory factory(int port) throws JMSException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName("127.0.0.1");
        factory.setPort(port);
        factory.setChannel(CHANNEL);
        return factory;
    }

    private static void spread(int port, List<JMSContext> hosts) throws JMSException {
        try (Connection connection = factory(port).createConnection()) {
            Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
            var producer = session.createProducer(session.createQueue("ORDERS"));
            for (int number = 0; number < 6; ++number) {
                Message order = session.createTextMessage("order");
                order.setIntProperty("number", number);
                producer.send(order);
            }
            session.commit();
        }
        var shares = new ArrayList<String>();
        for (JMSContext host : hosts) {
            var numbers = new StringBuilder();
            try (var consumer = host.createConsumer(host.createQueue("ORDERS"))) {
                for (int count = 0; count < 3; ++count) {
                    numbers.append(
                        consumer.receive(PATIENCE_MILLISECONDS).getIntProperty("number"));
                }
            }
            shares.add(numbers.toString());
        }
        shares.sort(null);
        System.out.println("spread: " + String.join(" ", shares));
    }

    private static void askAndAnswer(JMSContext asker, JMSContext answerer) throws JMSException {
        var replies = asker.createTemporaryQueue();
        asker.createProducer().setJMSReplyTo(replies).send(asker.createQueue("REQUESTS"), "tea");
        try (var requests = answerer.createConsumer(answerer.createQueue("REQUESTS"));
            var answers = asker.createConsumer(replies)) {
            Message request = requests.receive(PATIENCE_MILLISECONDS);
            answerer.createProducer()
                .setDeliveryMode(jakarta.jms.DeliveryMode.NON_PERSISTENT)
                .send(request.getJMSReplyTo(),
                    request.getBody(String.class).toUpperCase(Locale.ROOT));
            System.out.println(
                "reply: " + answers.receiveBody(String.class, PATIENCE_MILLISECONDS));
        }
    }

    /** Nothing tells a publisher when a subscription has reached its member. */
    private static void publish(JMSContext publisher, JMSContext subscriber) {
        try (var prices = subscriber.createConsumer(subscriber.createTopic("prices/#"))) {
            String price = null;
            for (long left = PATIENCE_MILLISECONDS; price == null && left > 0; left -= 50) {
                publisher.createProducer().send(publisher.createTopic("prices/tea"), "4.20");
                price = prices.receiveBody(String.class, 50);
            }
            System.out.println("publication: " + price);
        }
    }

    /** Two groups of three. The test looks at where they went. */
    private static void putGroups(MQQueueManager manager, String name, int binding)
        throws MQException, IOException {
        MQQueue queue = manager.accessQueue(name, CMQC.MQOO_OUTPUT | binding);
        for (String text : List.of("a1", "a2", "a3", "b1", "b2", "b3")) {
            var message = new MQMessage();
            message.format = CMQC.MQFMT_STRING;
            message.writeString(text);
            var options = new MQPutMessageOptions();
            options.options = CMQC.MQPMO_NO_SYNCPOINT;
            if (binding != CMQC.MQOO_BIND_NOT_FIXED && binding != CMQC.MQOO_BIND_AS_Q_DEF) {
                message.messageFlags =
                    text.endsWith("3") ? CMQC.MQMF_LAST_MSG_IN_GROUP : CMQC.MQMF_MSG_IN_GROUP;
                options.options |= CMQC.MQPMO_LOGICAL_ORDER;
            }
            queue.put(message, options);
        }
        queue.close();
    }

    private static void inquire(MQQueueManager manager) throws MQException {
        MQQueue queue = manager.accessQueue("ORDERS", CMQC.MQOO_OUTPUT | CMQC.MQOO_INQUIRE);
        int[] selectors = {CMQC.MQIA_Q_TYPE, CMQC.MQIA_DEF_BIND, CMQC.MQIA_DEF_PERSISTENCE};
        int[] values = new int[selectors.length];
        queue.inquire(selectors, values, new byte[0]);
        System.out.printf("inquiry: %d %d %d %s%n", values[0], values[1], values[2],
            queue.getDescription().trim());
        try {
            System.out.println("depth: " + queue.getCurrentDepth());
        } catch (MQException refusal) {
            System.out.println("depth: reason " + refusal.reasonCode);
        }
        queue.close();
    }

    private static void useBaseClasses(int port) throws MQException, IOException {
        var settings = new Hashtable<String, Object>();
        settings.put(CMQC.HOST_NAME_PROPERTY, "127.0.0.1");
        settings.put(CMQC.PORT_PROPERTY, port);
        settings.put(CMQC.CHANNEL_PROPERTY, CHANNEL);
        var manager = new MQQueueManager("", settings);
        putGroups(manager, "ON.OPEN", CMQC.MQOO_BIND_ON_OPEN);
        putGroups(manager, "NOT.FIXED", CMQC.MQOO_BIND_NOT_FIXED);
        putGroups(manager, "ON.GROUP", CMQC.MQOO_BIND_ON_GROUP);
        putGroups(manager, "AS.DEFINED", CMQC.MQOO_BIND_AS_Q_DEF);
        inquire(manager);
        manager.disconnect();
    }

    public static void main(String[] arguments) throws JMSException, MQException, IOException {
        int port = Integer.parseInt(arguments[0]);
        try (JMSContext sender = factory(port).createContext();
            JMSContext first = factory(Integer.parseInt(arguments[1])).createContext();
            JMSContext second = factory(Integer.parseInt(arguments[2])).createContext()) {
            spread(port, List.of(first, second));
            askAndAnswer(sender, second);
            publish(sender, second);
        }
        useBaseClasses(port);
    }
}
