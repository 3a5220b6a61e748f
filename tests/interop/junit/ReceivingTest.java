import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.resultOf;

import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import support.Consuming;

class ReceivingTest extends Consuming {
    @Test
    void aReceiveWithoutAWaitTakesWhatIsThere() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        var consumer = context.createConsumer(queue);
        assertNull(consumer.receiveNoWait());
        context.createProducer().send(queue, "Grüße");
        assertEquals("Grüße", consumer.receiveBodyNoWait(String.class));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aReceiveWaitsOutItsIntervalAndThenTakesNothing() throws Exception {
        var consumer = newConsumer();
        long start = System.nanoTime();
        assertNull(consumer.receive(200));
        assertTrue(System.nanoTime() - start >= 190_000_000);
        put("late");
        assertEquals(List.of("late"), contentOf(QUEUE));
    }

    @Test
    void waitingReceiversGetAMessageEach() throws Exception {
        var receives = new ArrayList<Future<Message>>();
        for (int count = 0; count < 3; count++) {
            receives.add(blocked(newConsumer()::receive));
        }
        put("a", "b", "c", "d");
        var texts = new HashSet<String>();
        for (var receive : receives) {
            texts.add(describe(resultOf(receive)));
        }
        assertEquals(Set.of("a", "b", "c"), texts);
        assertEquals(List.of("d"), contentOf(QUEUE));
    }

    @Test
    void aStoppedConnectionReceivesNothing() throws Exception {
        put("held");
        var connection = connection();
        var session = connection.createSession();
        var consumer = session.createConsumer(session.createQueue(QUEUE));
        assertNull(consumer.receiveNoWait());
        Future<Message> receive = blocked(consumer::receive);
        connection.start();
        assertEquals("held", describe(resultOf(receive)));
    }

    @Test
    void closingAConsumerOrItsConnectionEndsItsReceive() throws Exception {
        var connection = connection();
        connection.start();
        var session = connection.createSession();
        var first = session.createConsumer(session.createQueue(QUEUE));
        Future<Message> receive = blocked(first::receive);
        first.close();
        assertNull(resultOf(receive));

        receive = blocked(session.createConsumer(session.createQueue(QUEUE))::receive);
        connection.close();
        assertNull(resultOf(receive));
    }

    @Test
    void inhibitingGetsFailsAWaitingReceive() throws Exception {
        var consumer = newConsumer();
        Future<Message> receive = blocked(consumer::receive);
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(DISABLED)");
        assertEquals(
            2016, reasonIn(assertThrows(ExecutionException.class, () -> resultOf(receive))));
        assertReason(2016, consumer::receiveNoWait);
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(ENABLED)");
        put("again");
        assertEquals("again", describe(receive(consumer)));
    }

    private MessageConsumer newConsumer() throws Exception {
        var connection = connection();
        connection.start();
        var session = connection.createSession();
        return session.createConsumer(session.createQueue(QUEUE));
    }
}
