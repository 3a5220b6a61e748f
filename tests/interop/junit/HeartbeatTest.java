import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;

import jakarta.jms.JMSContext;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import support.ConnectionTest;
import support.Waiting;

class HeartbeatTest extends ConnectionTest {
    private static final int INTERVAL_SECONDS = 3;
    /** Either end gives up on a peer that has been silent for two intervals. */
    private static final long LONGER_THAN_PATIENCE = 2500L * INTERVAL_SECONDS;

    @Test
    void idleAndWaitingClientsAreKeptHoweverTheyShare() throws Exception {
        var idle = new ArrayList<Session>();
        var waiting = new ArrayList<Future<?>>();
        for (int conversations : new int[] {0, 1, 10}) {
            var factory = factory();
            factory.setChannel("SHARING." + conversations);
            qm.mqsc("DEFINE CHANNEL(%s) CHLTYPE(SVRCONN) HBINT(%d) SHARECNV(%d)".formatted(
                factory.getChannel(), INTERVAL_SECONDS, conversations));
            var connection = keep(factory.createConnection());
            connection.start();
            idle.add(connection.createSession(false, Session.AUTO_ACKNOWLEDGE));
            var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            var consumer = session.createConsumer(session.createQueue(OTHER_QUEUE));
            waiting.add(Waiting.inBackground(() -> consumer.receive(LONGER_THAN_PATIENCE)));
        }
        for (var receipt : waiting) {
            assertNull(Waiting.resultOf(receipt));
        }
        // Its length is odd, and over a segment's, since padding differs with sharing.
        String text = "x".repeat(70_001);
        for (Session session : idle) {
            var queue = session.createQueue(QUEUE);
            session.createProducer(queue).send(session.createTextMessage(text));
            assertText(text, receive(session.createConsumer(queue)));
        }
        assertFalse(qm.log().contains("Ended"));
    }

    @Test
    void eachEndGivesUpASilentPeerAndItsTransactionIsBackedOut() throws Exception {
        alterChannel("HBINT(" + INTERVAL_SECONDS + ")");
        var relay = newRelay();
        var doomed = keep(through(relay).createContext(JMSContext.SESSION_TRANSACTED));
        var exceptions = exceptionsOf(doomed);
        var survivor = context();
        send(survivor, QUEUE, "order");
        assertText("order", receive(consumerOf(doomed, QUEUE)));
        send(doomed, OTHER_QUEUE, "never committed");

        relay.fallSilent();

        var again = receive(consumerOf(survivor, QUEUE));
        assertText("order", again);
        assertTrue(again.getJMSRedelivered());
        assertEquals(0, qm.depth(OTHER_QUEUE));
        assertTrue(qm.log().contains("fallen silent"));
        assertEquals(2009, next(exceptions));
    }
}
