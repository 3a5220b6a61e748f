import com.ibm.mq.MQException;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQQueue;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** For each line `USER PASSWORD ACTION TARGET`, does that with JMS and prints the reason code. */
public final class Attempt {
    private final MQConnectionFactory factory = new MQConnectionFactory();
    /** Connecting is slow, and a change of authority applies at the next open anyway. */
    private final Map<String, Connection> connections = new HashMap<>();

    private Attempt(int port) throws JMSException {
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName("127.0.0.1");
        factory.setPort(port);
        factory.setChannel("DEV.APP.SVRCONN");
    }

    private void attempt(String user, String password, String action, String target)
        throws JMSException {
        if (action.equals("connect")) {
            factory.createConnection(user, password).close();
        } else if (action.equals("temporary")) {
            factory.setTemporaryModel(target);
            try (var connection = factory.createConnection(user, password)) {
                var session = connection.createSession();
                session.createProducer(session.createTemporaryQueue());
            }
        } else {
            if (!connections.containsKey(user)) {
                connections.put(user, factory.createConnection(user, password));
            }
            try (var session = connections.get(user).createSession()) {
                act(session, action, target);
            }
        }
    }

    private static void act(Session session, String action, String target) throws JMSException {
        switch (action) {
            case "put" -> session.createProducer(session.createQueue(target));
            case "get" -> session.createConsumer(session.createQueue(target));
            case "browse" -> session.createBrowser(session.createQueue(target)).getEnumeration();
            case "publish" ->
                session.createProducer(session.createTopic(target)).send(session.createMessage());
            case "subscribe" -> session.createConsumer(session.createTopic(target));
            case "setall" -> {
                var queue = new MQQueue(target);
                queue.setMQMDWriteEnabled(true);
                queue.setMQMDMessageContext(WMQConstants.WMQ_MDCTX_SET_ALL_CONTEXT);
                session.createProducer(queue);
            }
            default -> throw new IllegalArgumentException(action);
        }
    }

    public static void main(String[] arguments) throws JMSException {
        var self = new Attempt(Integer.parseInt(arguments[0]));
        for (var input = new Scanner(System.in); input.hasNext();) {
            try {
                self.attempt(input.next(), input.next(), input.next(), input.next());
                System.out.println(0);
            } catch (JMSException failure) {
                System.out.println(
                    failure.getCause() instanceof MQException cause ? cause.getReason() : failure);
            }
        }
        for (Connection connection : self.connections.values()) {
            connection.close();
        }
    }
}
