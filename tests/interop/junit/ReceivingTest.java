import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;
import support.ClientTest;

class ReceivingTest extends ClientTest {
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
}
