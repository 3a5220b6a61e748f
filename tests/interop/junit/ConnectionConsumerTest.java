import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.ServerSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import support.Consuming;
import support.Waiting;

/** As an application server consumes: one handle browses and marks, and pooled sessions get. */
class ConnectionConsumerTest extends Consuming {
    @Test
    void twoServersShareAQueueAndEachMessageIsHandledOnce() throws Exception {
        var connections = List.of(connection(), connection());
        for (var connection : connections) {
            consume(connection, null, 5);
        }
        put(QUEUE, PERSISTENT, numbers(200));
        var texts = hear(200);
        for (var connection : connections) {
            connection.close();
        }
        texts.addAll(heard);
        texts.sort(Comparator.comparing(Integer::valueOf));
        assertEquals(numbers(200), texts);
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aRollbackIsRedeliveredUntilItIsPoison() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") BOTHRESH(2) BOQNAME(" + OTHER_QUEUE + ")",
            "ALTER QMGR MARKINT(NOLIMIT)");
        consume(connection(), null, 1);
        put("poison");
        assertEquals(List.of("poison", "poison #2"), hear(2).stream().sorted().toList());
        Waiting.waitUntil("the move", () -> contentOf(OTHER_QUEUE).equals(List.of("poison")));
        assertEquals(0, qm.depth(QUEUE));
        assertTrue(heard.isEmpty());
    }

    @Test
    void aSelectorLeavesTheRest() throws Exception {
        qm.run("quoin", "put", QUEUE, "left", "--priority", 7);
        qm.run("quoin", "put", QUEUE, "taken", "--priority", 1);
        consume(connection(), "JMSPriority = 1", 1);
        assertEquals(List.of("taken"), hear(1));
        assertEquals(List.of("left"), contentOf(QUEUE));
    }

    @Test
    void aTopicIsConsumedWithAndWithoutADurableSubscription() throws Exception {
        var connection = connection();
        connection.setClientID("server on " + qm.host);
        var topic = connection.createSession().createTopic("dev/news");
        connection.createConnectionConsumer(topic, null, pool(connection), 1);
        connection.createDurableConnectionConsumer(topic, "kept", null, pool(connection), 1);
        connection.start();
        qm.run("quoin", "publish", "dev/news", "twice");
        assertEquals(List.of("twice", "twice"), hear(2));
        connection.close();
        assertFalse(qm.log().contains("refused"));
    }

    private void consume(Connection connection, String selector, int batch) throws JMSException {
        var queue = connection.createSession().createQueue(QUEUE);
        connection.createConnectionConsumer(queue, selector, pool(connection), batch);
        connection.start();
    }

    /** Its listeners roll back "poison", and commit all else. */
    private ServerSessionPool pool(Connection connection) throws JMSException {
        var idle = new LinkedBlockingQueue<ServerSession>();
        for (int count = 0; count < 3; count++) {
            var session = connection.createSession(Session.SESSION_TRANSACTED);
            session.setMessageListener(listener(message -> {
                if (describe(message).startsWith("poison")) {
                    session.rollback();
                } else {
                    session.commit();
                }
            }));
            idle.add(new Pooled(session, idle));
        }
        return () -> {
            try {
                return Waiting.next(idle);
            } catch (InterruptedException interrupted) {
                throw new JMSException("interrupted");
            }
        };
    }

    private record Pooled(Session getSession, BlockingQueue<ServerSession> idle)
        implements ServerSession {
        @Override
        public void start() {
            Waiting.inBackground(() -> {
                getSession.run();
                return idle.add(this);
            });
        }
    }
}
