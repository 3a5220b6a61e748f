package support;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.MQException;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jmqi.JmqiException;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.Connection;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Hashtable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a running queue manager of its own, and IBM's client on default settings. */
public abstract class ClientTest {
    protected static final String CHANNEL = "DEV.APP.SVRCONN";
    protected static final String QUEUE = "DEV.QUEUE.1";
    protected static final String OTHER_QUEUE = "DEV.QUEUE.2";

    @TempDir protected Path scratch;
    protected QueueManager qm;

    private final Deque<Executable> servers = new ArrayDeque<>();
    private final Deque<AutoCloseable> clients = new ArrayDeque<>();

    @RegisterExtension
    final TestExecutionExceptionHandler showLog = (context, failure) -> {
        failure.addSuppressed(new Exception("The queue manager's log:\n" + qm.log()));
        throw failure;
    };

    @BeforeEach
    final void startQueueManager() throws Exception {
        qm = newQueueManager("QM1");
        prepare();
        qm.start();
    }

    /** For a class whose queue manager needs more before its first start. */
    protected void prepare() throws Exception {}

    @AfterEach
    final void endAll() {
        for (AutoCloseable client : clients) {
            try {
                client.close();
            } catch (Exception broken) {
                // Many tests break their connections. One that is about closing does that itself.
            }
        }
        assertAll(servers.stream());
    }

    /** Has it closed when the test ends. */
    protected final synchronized<T extends AutoCloseable> T keep(T client) {
        clients.push(client);
        return client;
    }

    /** It is not started yet. */
    protected final QueueManager newQueueManager(String name) throws Exception {
        var manager = new QueueManager(name, scratch);
        servers.push(manager::finish);
        return manager;
    }

    protected final Relay newRelay() throws Exception {
        var relay = new Relay(qm);
        servers.push(relay::close);
        return relay;
    }

    /** Sets only what says where the queue manager is. */
    protected final <T extends MQConnectionFactory> T aim(T factory) throws JMSException {
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName(qm.host);
        factory.setPort(qm.port());
        factory.setChannel(CHANNEL);
        factory.setQueueManager(qm.name);
        return factory;
    }

    protected final MQConnectionFactory factory() throws JMSException {
        return aim(new MQConnectionFactory());
    }

    /** It is not started yet. */
    protected final Connection connection() throws JMSException {
        return keep(factory().createConnection());
    }

    protected final JMSContext context(int mode) throws JMSException {
        return keep(factory().createContext(mode));
    }

    protected final JMSContext context() throws JMSException {
        return context(JMSContext.AUTO_ACKNOWLEDGE);
    }

    /** The same for the base classes. */
    protected final Hashtable<String, Object> baseProperties() {
        var properties = new Hashtable<String, Object>();
        properties.put(CMQC.HOST_NAME_PROPERTY, qm.host);
        properties.put(CMQC.PORT_PROPERTY, qm.port());
        properties.put(CMQC.CHANNEL_PROPERTY, CHANNEL);
        return properties;
    }

    protected final MQQueueManager baseConnection() throws MQException {
        var connection = new MQQueueManager(qm.name, baseProperties());
        keep(connection::disconnect);
        return connection;
    }

    protected static Message receive(JMSConsumer consumer) {
        return present(consumer.receive(Waiting.PATIENCE_MILLISECONDS));
    }

    protected static Message receive(MessageConsumer consumer) throws JMSException {
        return present(consumer.receive(Waiting.PATIENCE_MILLISECONDS));
    }

    protected static void assertReason(int expected, Executable call) {
        assertEquals(expected, reasonIn(assertThrows(Exception.class, call)));
    }

    /** The outermost MQ reason code among the causes. */
    protected static int reasonIn(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MQException refusal) {
                return refusal.getReason();
            }
            if (cause instanceof JmqiException refusal) {
                return refusal.getReason();
            }
        }
        throw new AssertionError("there is no reason code in this", failure);
    }

    private static Message present(Message message) {
        assertNotNull(message, "no message came");
        return message;
    }
}
