import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static support.Waiting.resultOf;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.Consuming;

class ListeningTest extends Consuming {
    /** Two threads of client 10 can deadlock on each other then: see docs/callbacks.md. */
    private static final boolean CAN_CLOSE_WHILE_DELIVERING =
        !System.getProperty("quoin.client").endsWith("10");

    @Test
    void aListenerGetsWhatIsThereAndWhatComesWhileItIsStarted() throws Exception {
        String lengthy = String.join(".", numbers(30_000));
        put("early", lengthy);
        var connection = connection();
        var consumer = listen(connection.createSession(), QUEUE, message -> {});
        connection.start();
        assertEquals(List.of("early", lengthy), hear(2));

        connection.stop();
        put("while stopped");
        assertEquals(1, qm.depth(QUEUE));
        connection.start();
        put("late");
        assertEquals(List.of("while stopped", "late"), hear(2));

        consumer.close();
        put("stays");
        assertEquals(List.of("stays"), contentOf(QUEUE));
        assertFalse(qm.log().contains("refused") || qm.log().contains("Ended"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "consumer", "session", "connection"})
    void anEndingWaitsForTheListenerAndLeavesTheRest(String what) throws Exception {
        put(QUEUE, NOT_PERSISTENT, List.of("a", "b", "c"));
        var gate = new Gate();
        var connection = connection();
        var session = connection.createSession();
        var consumer = listen(session, QUEUE, gate);
        connection.start();
        gate.waitForListener();
        var ending = blockedIn(switch (what) {
            case "stop" -> connection::stop;
            case "consumer" -> consumer;
            case "session" -> session;
            default -> connection;
        });
        gate.open();
        resultOf(ending);
        assertHeardOrLeft(List.of("a", "b", "c"));
    }

    @ParameterizedTest
    @ValueSource(ints = {AUTO_ACKNOWLEDGE, CLIENT_ACKNOWLEDGE, SESSION_TRANSACTED})
    void stoppingOrClosingABusyListenerLosesAndRepeatsNothing(int mode) throws Exception {
        put(QUEUE, NOT_PERSISTENT, numbers(1000));
        var connection = connection();
        var session = connection.createSession(mode);
        Reaction confirm = message -> {
            if (mode == SESSION_TRANSACTED) {
                session.commit();
            } else {
                message.acknowledge();
            }
        };
        connection.start();
        for (int round = 0; round < 20; round++) {
            var consumer = listen(session, QUEUE, confirm);
            connection.stop();
            connection.start();
            if (CAN_CLOSE_WHILE_DELIVERING) {
                consumer.close();
            } else {
                connection.stop();
                consumer.close();
                connection.start();
            }
        }
        listen(session, QUEUE, confirm);
        connection.close();
        assertHeardOrLeft(numbers(1000));
    }

    @Test
    void aRollbackByOneOfTwoListenersCoversOnlyItsMessage() throws Exception {
        put(QUEUE, PERSISTENT, List.of("a!", "b"));
        put(OTHER_QUEUE, PERSISTENT, List.of("1", "2!"));
        var connection = connection();
        var session = connection.createSession(SESSION_TRANSACTED);
        for (String queue : List.of(QUEUE, OTHER_QUEUE)) {
            listen(session, queue, message -> {
                if (describe(message).endsWith("!")) {
                    session.rollback();
                } else {
                    session.commit();
                }
            });
        }
        connection.start();
        assertEquals(
            List.of("1", "2!", "2! #2", "a!", "a! #2", "b"), hear(6).stream().sorted().toList());
        connection.close();
        assertEquals(0, qm.depth(QUEUE) + qm.depth(OTHER_QUEUE));
    }

    @Test
    void aBusyListenerDoesNotHoldBackMessagesFromAnother() throws Exception {
        var gate = new Gate();
        var connection = connection();
        listen(connection.createSession(), QUEUE, gate);
        connection.start();
        put(QUEUE, NOT_PERSISTENT, List.of("slow", "a", "b"));
        gate.waitForListener();
        listen(connection.createSession(), QUEUE, message -> {});
        assertEquals(List.of("a", "b"), hear(2));
        gate.open();
        assertEquals(List.of("slow"), hear(1));
    }

    @Test
    void aConsumerCanGoBackToReceiving() throws Exception {
        var connection = connection();
        var consumer = listen(connection.createSession(), QUEUE, message -> {});
        connection.start();
        put("heard");
        assertEquals(List.of("heard"), hear(1));
        consumer.setMessageListener(null);
        put("received");
        assertEquals("received", describe(receive(consumer)));
    }

    private MessageConsumer listen(Session session, String queue, Reaction reaction)
        throws JMSException {
        var consumer = session.createConsumer(session.createQueue(queue));
        consumer.setMessageListener(listener(reaction));
        return consumer;
    }

    private void assertHeardOrLeft(List<String> texts) throws Exception {
        var found = new ArrayList<>(heard);
        found.addAll(contentOf(QUEUE));
        assertEquals(texts, found);
    }
}
