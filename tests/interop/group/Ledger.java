import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQDestination;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/**
 * Ledger CONNECTION-NAMES WORKER SEED QUEUE...: does through JMS what `ledger endure` does in C,
 * with the same messages and the same output. It goes on until it is sent a line.
 */
public final class Ledger {
    private static final int ID_LENGTH = 24;
    private static final byte[] EMPTY = {};

    private record Queue(String name, MessageProducer producer, MessageConsumer consumer) {}

    private final Session session;
    private final String worker;
    private final Random random;
    private final List<Queue> queues = new ArrayList<>();
    private final List<String> puts = new ArrayList<>();
    private final List<String> gets = new ArrayList<>();
    private int count;

    private Ledger(Session session, String[] arguments) throws JMSException {
        this.session = session;
        worker = arguments[1];
        random = new Random(Long.parseLong(arguments[2]));
        for (String name : Arrays.copyOfRange(arguments, 3, arguments.length)) {
            var queue = (MQDestination) session.createQueue("queue:///" + name + "?targetClient=1");
            queue.setMQMDWriteEnabled(true);
            queues.add(
                new Queue(name, session.createProducer(queue), session.createConsumer(queue)));
        }
    }

    private static byte[] bodyOf(String id) {
        int size = Integer.parseInt(id.substring(id.lastIndexOf('.') + 1));
        byte[] label = String.format("%-24s", id).getBytes(StandardCharsets.US_ASCII);
        var body = ByteBuffer.allocate(size + 2 * ID_LENGTH).order(ByteOrder.LITTLE_ENDIAN);
        for (int offset = 0; offset < size; offset = body.position()) {
            body.put(label).putLong(offset);
        }
        return Arrays.copyOf(body.array(), size);
    }

    private void put(Queue queue) throws JMSException {
        int size = random.nextInt(50) < 3 ? 0 : random.nextInt(4000);
        String id = worker + "." + ++count + "." + size;
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(bodyOf(id));
        message.setObjectProperty(WMQConstants.JMS_IBM_MQMD_MSGID,
            Arrays.copyOf(id.getBytes(StandardCharsets.US_ASCII), ID_LENGTH));
        puts.add(String.format("{\"id\":\"%s\",\"queue\":\"%s\"}", id, queue.name()));
        queue.producer().send(message);
    }

    private void get(Queue queue) throws JMSException {
        Message message = queue.consumer().receiveNoWait();
        if (message != null) {
            byte[] field = HexFormat.of().parseHex(message.getJMSMessageID().substring(3));
            String id = new String(field, StandardCharsets.US_ASCII).trim();
            // IBM's client presents an empty message as a plain Message, which has no body.
            byte[] body = message instanceof BytesMessage ? message.getBody(byte[].class) : EMPTY;
            gets.add(String.format("{\"id\":\"%s\",\"queue\":\"%s\",\"time\":%d,\"whole\":%b}", id,
                queue.name(), System.nanoTime(), Arrays.equals(body, bodyOf(id))));
        }
    }

    private String commit() {
        try {
            session.commit();
            return "committed";
        } catch (TransactionRolledBackException refused) {
            return "backed_out";
        } catch (JMSException unanswered) {
            return "in_doubt";
        }
    }

    private String workOnce() throws JMSException {
        try {
            for (int left = random.nextInt(4); left > 0; --left) {
                get(queues.get(random.nextInt(queues.size())));
            }
            for (int left = 1 + random.nextInt(2); left > 0; --left) {
                put(queues.get(random.nextInt(queues.size())));
            }
        } catch (JMSException interrupted) {
            session.rollback();
            return "backed_out";
        }
        return commit();
    }

    private void writeUnit(String outcome) {
        System.out.printf("{\"outcome\":\"%s\",\"reason\":0,\"puts\":[%s],\"gets\":[%s]}%n",
            outcome, String.join(",", puts), String.join(",", gets));
        puts.clear();
        gets.clear();
    }

    public static void main(String[] arguments)
        throws JMSException, IOException, InterruptedException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setConnectionNameList(arguments[0]);
        factory.setChannel("DEV.APP.SVRCONN");
        factory.setQueueManager("QM1");
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT_Q_MGR);
        try (Connection connection = factory.createConnection()) {
            var ledger =
                new Ledger(connection.createSession(Session.SESSION_TRANSACTED), arguments);
            connection.start();
            while (System.in.available() == 0) {
                ledger.writeUnit(ledger.workOnce());
                Thread.sleep(2);
            }
        }
    }
}
