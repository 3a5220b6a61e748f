package support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;

/** What the tests of a connection's life share. */
public abstract class ConnectionTest extends ClientTest {
    private static final Set<String> BLOCKING = Set.of("wait", "wait0", "park", "poll", "read0");

    protected final MQConnectionFactory through(Relay relay) throws JMSException {
        var factory = factory();
        factory.setPort(relay.port());
        return factory;
    }

    protected static MQConnectionFactory reconnecting(MQConnectionFactory factory)
        throws JMSException {
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        // One thread of the client serves every test's reconnections, so none may go on for ever.
        factory.setClientReconnectTimeout((int) (Waiting.PATIENCE_MILLISECONDS / 1000));
        return factory;
    }

    protected final void alterChannel(String attributes) throws Exception {
        qm.mqsc("ALTER CHANNEL(" + CHANNEL + ") CHLTYPE(SVRCONN) " + attributes);
    }

    /** The reason codes that reach its ExceptionListener. */
    protected static BlockingQueue<Integer> exceptionsOf(JMSContext context) {
        var reasons = new LinkedBlockingQueue<Integer>();
        context.setExceptionListener(failure -> reasons.add(reasonIn(failure)));
        return reasons;
    }

    /** What a listener in a new session hears. */
    protected final BlockingQueue<Message> listen(JMSContext connection, String queue) {
        var heard = new LinkedBlockingQueue<Message>();
        var session = keep(connection.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        session.createConsumer(session.createQueue(queue)).setMessageListener(heard::add);
        return heard;
    }

    /** Starts a receive without a limit, and returns once the client is waiting for its answer. */
    protected static Future<Message> startReceiving(JMSConsumer consumer) throws Exception {
        return startWaiting(consumer::receive);
    }

    protected static Future<Message> startWaiting(Callable<Message> receive) throws Exception {
        var receiver = new LinkedBlockingQueue<Thread>();
        Future<Message> receipt = Waiting.inBackground(() -> {
            receiver.add(Thread.currentThread());
            return receive.call();
        });
        Thread thread = Waiting.next(receiver);
        Waiting.waitUntil("a wait", () -> {
            StackTraceElement[] stack = thread.getStackTrace();
            return receipt.isDone()
                || stack.length > 0 && BLOCKING.contains(stack[0].getMethodName());
        });
        return receipt;
    }

    protected static void send(JMSContext context, String queue, String text) {
        context.createProducer().send(context.createQueue(queue), text);
    }

    protected static JMSConsumer consumerOf(JMSContext context, String queue) {
        return context.createConsumer(context.createQueue(queue));
    }

    protected static void assertText(String expected, Message message) throws JMSException {
        assertEquals(expected, ((TextMessage) message).getText());
    }
}
