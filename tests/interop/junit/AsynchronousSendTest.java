import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;

import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.ConnectionTest;

class AsynchronousSendTest extends ConnectionTest {
    private static final String UNANSWERED = "queue:///" + QUEUE + "?putAsyncAllowed=1";

    /** An outcome is the message that was sent, or a reason code. */
    private record Completions(BlockingQueue<Object> outcomes) implements CompletionListener {
        Completions() {
            this(new LinkedBlockingQueue<>());
        }

        @Override
        public void onCompletion(Message message) {
            outcomes.add(message);
        }

        @Override
        public void onException(Message message, Exception failure) {
            outcomes.add(reasonIn(failure));
        }
    }

    @Test
    void sendsWaitForNoAnswerAndArriveInOrderWithTheirIdentifiers() throws Exception {
        var relay = newRelay();
        var connection = keep(through(relay).createConnection());
        var session = connection.createSession();
        var producer = session.createProducer(session.createQueue(UNANSWERED));
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        var identifiers = new ArrayList<String>();
        for (int number = 0; number < 100; number++) {
            var message = session.createTextMessage("number " + number);
            producer.send(message);
            identifiers.add(message.getJMSMessageID());
            relay.allow(0); // The first send has reserved identifiers, which needed an answer.
        }
        relay.allow(Long.MAX_VALUE);
        var consumer = consumerOf(context(), QUEUE);
        for (int number = 0; number < 100; number++) {
            var message = receive(consumer);
            assertText("number " + number, message);
            assertEquals(identifiers.get(number), message.getJMSMessageID());
        }
    }

    @Test
    void identifiersAreDistinctAcrossSessions() throws Exception {
        for (int sessions = 0; sessions < 2; sessions++) {
            var context = context(JMSContext.SESSION_TRANSACTED);
            for (int number = 0; number < 300; number++) {
                send(context, UNANSWERED, "any");
            }
            context.commit();
        }
        var identifiers = new HashSet<String>();
        var context = context();
        var browsed = context.createBrowser(context.createQueue(QUEUE)).getEnumeration();
        while (browsed.hasMoreElements()) {
            identifiers.add(((Message) browsed.nextElement()).getJMSMessageID());
        }
        assertEquals(600, identifiers.size());
    }

    /** In a transaction, a producer without a queue of its own does not wait even unasked. */
    @ParameterizedTest
    @ValueSource(strings = {QUEUE, UNANSWERED})
    void aRefusedSendFailsTheCommit(String queue) throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(2)");
        var context = context(JMSContext.SESSION_TRANSACTED);
        for (int number = 0; number < 3; number++) {
            send(context, queue, "one too many");
        }
        assertEquals(2053,
            reasonIn(assertThrows(TransactionRolledBackRuntimeException.class, context::commit)));
        assertEquals(0, qm.depth(QUEUE));
        assertTrue(qm.log().contains("refused with 2053"));
        send(context, queue, "fits");
        context.commit();
        assertEquals(1, qm.depth(QUEUE));

        var session = connection().createSession(JMSContext.SESSION_TRANSACTED);
        var producer = session.createProducer(null);
        producer.send(session.createQueue(queue), session.createMessage());
        producer.send(session.createQueue(queue), session.createMessage());
        assertReason(2003, session::commit);
    }

    @Test
    void aSendCheckCountBringsARefusalToTheExceptionListener() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(2)");
        var factory = factory();
        factory.setSendCheckCount(1);
        factory.setAsyncExceptions(WMQConstants.ASYNC_EXCEPTIONS_ALL);
        var connection = keep(factory.createConnection());
        var exceptions = new LinkedBlockingQueue<Integer>();
        connection.setExceptionListener(failure -> exceptions.add(reasonIn(failure)));
        var session = connection.createSession();
        var producer = session.createProducer(session.createQueue(UNANSWERED));
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        for (int number = 0; number < 3; number++) {
            producer.send(session.createMessage());
        }
        assertEquals(2053, next(exceptions));
    }

    @Test
    void aCompletionListenerHearsOfEachSendInOrderOnceItIsSafe() throws Exception {
        var context = context();
        var completions = new Completions();
        var producer = context.createProducer().setAsync(completions);
        for (int number = 0; number < 20; number++) {
            producer.send(context.createQueue(QUEUE), "number " + number);
        }
        for (int number = 0; number < 20; number++) {
            assertText("number " + number, (Message) next(completions.outcomes()));
        }
        qm.kill();
        qm.start();
        assertEquals(20, qm.depth(QUEUE));
    }

    @Test
    void aCompletionListenerHearsOfARefusal() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(1)");
        var context = context();
        var completions = new Completions();
        var queue = context.createQueue(QUEUE);
        context.createProducer().setAsync(completions).send(queue, "fits").send(queue, "does not");
        assertText("fits", (Message) next(completions.outcomes()));
        assertEquals(2053, next(completions.outcomes()));
    }
}
