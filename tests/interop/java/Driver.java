import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jms.MQConnectionFactory;
import com.ibm.msg.client.wmq.WMQConstants;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageProducer;
import javax.jms.Queue;
import javax.jms.QueueBrowser;
import javax.jms.Session;
import javax.jms.TextMessage;

/**
 * Uses IBM's client through its documented API, on default settings. It reads a command a line,
 * with tabs between the words, and answers each with a line: the result, or "reason" and an MQ
 * reason code.
 */
public final class Driver {
    private MQConnectionFactory factory;
    private Connection connection;
    private Session session;
    private Queue queue;
    private final Topics topics = new Topics();
    private Listening listening;

    public static void main(String[] arguments) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        System.setOut(System.err);
        var driver = new Driver();
        for (String line; (line = input.readLine()) != null;) {
            try {
                output.println(driver.run(line.split("\t", -1)));
            } catch (JMSException | MQException failure) {
                output.println(describe(failure));
            }
        }
        System.exit(0);
    }

    static String describe(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MQException refusal) {
                return "reason " + refusal.getReason();
            }
        }
        return failure.toString().replace('\n', ' ');
    }

    private String run(String[] words) throws Exception {
        switch (words[0]) {
            case "connect" -> connect(words);
            case "session" -> {
                session = connection.createSession(
                    words[2].equals("transacted"), Session.AUTO_ACKNOWLEDGE);
                queue = session.createQueue(words[1]);
            }
            case "send" -> send(queue, session.createTextMessage(words[1]));
            case "send-many" -> sendMany(Integer.parseInt(words[1]));
            case "send-properties" -> send(queue, TypedProperties.create(session));
            case "commit" -> session.commit();
            case "rollback" -> session.rollback();
            case "listen" -> listening.add(connection, session, session.createQueue(words[1]));
            case "start" -> connection.start();
            case "stop" -> connection.stop();
            case "identify" -> identify(words[1]);
            case "listen-to-topic" ->
                listening.add(connection, session, session.createTopic(words[1]));
            case "close" -> close();
            default -> {
                return ask(words);
            }
        }
        return "ok";
    }

    private String ask(String[] words) throws Exception {
        return switch (words[0]) {
            case "receive" -> receive(Long.parseLong(words[1]), null);
            case "select" -> receive(Long.parseLong(words[2]), words[1]);
            case "send-samples" -> Selecting.sendSamples(session, queue);
            case "browse-and-receive" -> Selecting.browseAndReceive(session, queue, words[1]);
            case "lock" -> Selecting.lockAndUnlock(managerAt(Integer.parseInt(words[1])), words[2]);
            case "receive-body" -> Selecting.receiveBody(factory, queue, words[1]);
            case "count-identifiers" -> countIdentifiers();
            case "receive-properties" -> TypedProperties.describeNext(session, queue);
            case "topic" -> topics.run(session, words);
            case "base-classes-topic" ->
                Topics.withBaseClasses(managerAt(Integer.parseInt(words[1])), words[2]);
            case "browse" -> browse();
            case "request" -> requestAndReply(words[1]);
            case "close-while-receiving" -> closeWhileReceiving();
            case "heard" -> listening.next(Integer.parseInt(words[1]));
            case "stop-listening" -> listening.finish();
            case "base-classes" -> baseClasses(Integer.parseInt(words[1]), words[2], words[3]);
            case "distribute" ->
                Distributing.run(managerAt(Integer.parseInt(words[1])), words[2].split(" "));
            case "convert" ->
                convert(Integer.parseInt(words[1]), words[2], words[3], Integer.parseInt(words[4]));
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    /** The words are a port, a channel, a queue manager, and perhaps a user and a password. */
    private void connect(String[] words) throws JMSException {
        factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName("127.0.0.1");
        factory.setPort(Integer.parseInt(words[1]));
        factory.setChannel(words[2]);
        factory.setQueueManager(words[3]);
        connection = words.length > 4 ? factory.createConnection(words[4], words[5])
                                      : factory.createConnection();
        listening = new Listening();
        connection.start();
    }

    /** Connects again, with the client identifier that durable subscriptions need. */
    private void identify(String identifier) throws JMSException {
        close();
        connection = factory.createConnection();
        connection.setClientID(identifier);
        connection.start();
        session = connection.createSession();
    }

    private void close() throws JMSException {
        Connection closing = connection;
        connection = null;
        if (closing != null) {
            closing.close();
        }
    }

    private void send(Queue destination, Message message) throws JMSException {
        try (MessageProducer producer = session.createProducer(destination)) {
            producer.send(message);
        }
    }

    /**
     * In a transacted session, a producer that has no queue of its own does not wait for its puts.
     */
    private void sendMany(int count) throws JMSException {
        try (MessageProducer producer = session.createProducer(null)) {
            for (int number = 0; number < count; ++number) {
                producer.send(queue, session.createTextMessage(Integer.toString(number)));
            }
        }
    }

    private String countIdentifiers() throws JMSException {
        var identifiers = new HashSet<String>();
        try (MessageConsumer consumer = session.createConsumer(queue)) {
            for (Message message; (message = consumer.receiveNoWait()) != null;) {
                identifiers.add(message.getJMSMessageID());
            }
        }
        return Integer.toString(identifiers.size());
    }

    static String textOf(Message message) throws JMSException {
        if (message == null) {
            return "nothing";
        }
        return ((TextMessage) message).getText()
            + (message.getJMSRedelivered() ? " (redelivered)" : "");
    }

    private String receive(long wait, String selector) throws JMSException {
        try (MessageConsumer consumer = session.createConsumer(queue, selector)) {
            return textOf(wait == 0 ? consumer.receiveNoWait() : consumer.receive(wait));
        }
    }

    private String browse() throws JMSException {
        List<String> texts = new ArrayList<>();
        try (QueueBrowser browser = session.createBrowser(queue)) {
            for (var messages = browser.getEnumeration(); messages.hasMoreElements();) {
                texts.add(textOf((Message) messages.nextElement()));
            }
        }
        return String.join(" ", texts);
    }

    /** Plays both parts, with a temporary reply queue and a property. */
    private String requestAndReply(String text) throws JMSException {
        var replies = session.createTemporaryQueue();
        Message request = session.createTextMessage(text);
        request.setJMSReplyTo(replies);
        request.setIntProperty("count", 7);
        send(queue, request);
        try (MessageConsumer responder = session.createConsumer(queue)) {
            Message received = responder.receiveNoWait();
            Message reply =
                session.createTextMessage(textOf(received) + received.getIntProperty("count"));
            reply.setJMSCorrelationID(received.getJMSMessageID());
            send((Queue) received.getJMSReplyTo(), session.createTextMessage("another's"));
            send((Queue) received.getJMSReplyTo(), reply);
        }
        String selector = "JMSCorrelationID='" + request.getJMSMessageID() + "'";
        try (MessageConsumer requester = session.createConsumer(replies, selector)) {
            return textOf(requester.receiveNoWait());
        }
    }

    private String closeWhileReceiving() throws Exception {
        MessageConsumer consumer = session.createConsumer(queue);
        var receiving = new FutureTask<>(() -> textOf(consumer.receive()));
        new Thread(receiving).start();
        Thread.sleep(500);
        consumer.close();
        return receiving.get();
    }

    private static MQQueueManager managerAt(int port) throws MQException {
        var properties = new Hashtable<String, Object>();
        properties.put(CMQC.HOST_NAME_PROPERTY, "127.0.0.1");
        properties.put(CMQC.PORT_PROPERTY, port);
        properties.put(CMQC.CHANNEL_PROPERTY, "DEV.APP.SVRCONN");
        return new MQQueueManager("QM1", properties);
    }

    /**
     * Puts text in EBCDIC, and answers with the CCSID and the bytes that a converting get returns.
     */
    private static String convert(int port, String name, String text, int ccsid) throws Exception {
        var manager = managerAt(port);
        var sent = new MQMessage();
        sent.format = CMQC.MQFMT_STRING;
        sent.characterSet = 500;
        sent.writeString(text);
        manager.put(name, sent);
        var options = new MQGetMessageOptions();
        options.options = CMQC.MQGMO_CONVERT;
        var got = new MQMessage();
        got.characterSet = ccsid;
        manager.accessQueue(name, CMQC.MQOO_INPUT_SHARED).get(got, options);
        manager.disconnect();
        var bytes = new byte[got.getDataLength()];
        got.readFully(bytes);
        return got.characterSet + " " + HexFormat.of().formatHex(bytes);
    }

    private static String baseClasses(int port, String name, String text) throws Exception {
        var manager = managerAt(port);
        var sent = new MQMessage();
        sent.writeUTF(text);
        manager.put(name, sent);
        MQQueue opened =
            manager.accessQueue(name, CMQC.MQOO_INPUT_SHARED | CMQC.MQOO_INQUIRE | CMQC.MQOO_SET);
        opened.setTriggerData("set");
        String attributes = opened.getCurrentDepth() + " " + opened.getTriggerData().trim();
        var got = new MQMessage();
        opened.get(got);
        opened.close();
        manager.disconnect();
        return attributes + " " + got.readUTF();
    }
}
