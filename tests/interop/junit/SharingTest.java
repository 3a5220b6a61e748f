import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;
import static support.Waiting.resultOf;

import com.ibm.msg.client.jakarta.jms.JmsPropertyContext;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Arrays;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.ConnectionTest;
import support.Waiting;

/** Any reconnection in its process makes the client open new sockets where it would have shared. */
@Isolated
class SharingTest extends ConnectionTest {
    private static final int MEBIBYTE = 1 << 20;

    /** A connection and each of its sessions is a conversation. */
    @ParameterizedTest
    @CsvSource({"1, 6", "2, 3", "10, 1"})
    void conversationsFillEachSocketBeforeTheNext(int conversations, int sockets) throws Exception {
        alterChannel("SHARECNV(" + conversations + ")");
        var relay = newRelay();
        var connection = keep(through(relay).createConnection());
        for (int number = 0; number < 5; number++) {
            var session = connection.createSession();
            session.createProducer(session.createQueue(QUEUE)).send(session.createMessage());
        }
        assertEquals(sockets, relay.accepted());
        assertEquals(5, qm.depth(QUEUE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAXINST(1)", "MAXINSTC(1)"})
    void aFullChannelAdmitsAClientInPlaceOfItsEarlierSelfAndNoOther(String limit) throws Exception {
        alterChannel(limit);
        var relay = newRelay();
        var consumer = consumerOf(keep(reconnecting(through(relay)).createContext()), QUEUE);
        assertReason(2537, this::connection);
        int sockets = relay.accepted();
        relay.dropClientsOnly();
        Waiting.waitUntil("the client to notice", () -> relay.accepted() > sockets);
        assertNull(consumer.receiveNoWait());
        assertReason(2537, this::connection);
    }

    @Test
    void withoutSharingListenersAndTransactionsStillWork() throws Exception {
        alterChannel("SHARECNV(0)");
        var connection = connection();
        // The client falls back to its migration mode, which has only the calls of JMS 1.1.
        var listening = connection.createSession(false, JMSContext.AUTO_ACKNOWLEDGE);
        var heard = new LinkedBlockingQueue<Message>();
        listening.createConsumer(listening.createQueue(QUEUE)).setMessageListener(heard::add);
        connection.start();
        var session = connection.createSession(true, JMSContext.SESSION_TRANSACTED);
        var producer = session.createProducer(session.createQueue(QUEUE));
        producer.send(session.createTextMessage("dropped"));
        session.rollback();
        producer.send(session.createTextMessage("kept"));
        session.commit();
        assertText("kept", next(heard));
    }

    @Test
    void waitingOrClosingLeavesTheOtherConversationsAlone() throws Exception {
        var relay = newRelay();
        var first = keep(through(relay).createContext());
        var waiting = startReceiving(consumerOf(first, QUEUE));
        var closed = first.createContext(JMSContext.SESSION_TRANSACTED);
        var open = keep(first.createContext(JMSContext.SESSION_TRANSACTED));
        send(closed, QUEUE, "rolled back");
        send(open, QUEUE, "committed");
        closed.close();
        assertFalse(waiting.isDone());
        open.commit();
        assertText("committed", resultOf(waiting));
        assertEquals(0, qm.depth(QUEUE));
        assertEquals(1, relay.accepted());
    }

    @Test
    void aLargeReplyOnASlowNetworkDoesNotStallTheOtherConversations() throws Exception {
        allowTheLargestMessages();
        var relay = newRelay();
        var large = keep(through(relay).createContext());
        var small = keep(large.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        var queue = large.createQueue(QUEUE);
        byte[] body = noise(24 * MEBIBYTE);
        large.createProducer().send(queue, body);
        var producer = small.createProducer();
        var other = small.createQueue(OTHER_QUEUE);
        producer.send(other, "opens the queue");
        var consumer = large.createConsumer(queue);

        relay.allow(MEBIBYTE);
        var receipt = Waiting.inBackground(() -> receive(consumer).getBody(byte[].class));
        Waiting.waitUntil("the reply to start", relay::hasUsedItsAllowance);
        var sent = Waiting.inBackground(() -> producer.send(other, "overtakes"));
        Waiting.waitUntil("the small put", () -> qm.depth(OTHER_QUEUE) == 2);
        // Its answer lies behind what the kernel has buffered, which is less than this.
        relay.allow(18 * MEBIBYTE);
        resultOf(sent);
        assertFalse(receipt.isDone());

        relay.allow(Long.MAX_VALUE);
        assertArrayEquals(body, resultOf(receipt));
        assertEquals(1, relay.accepted());
    }

    @Test
    void theLargestMessagePassesBothWaysAndOneByteMoreIsRefused() throws Exception {
        allowTheLargestMessages();
        var context = context();
        // Without a JMS header, the body may have the whole length.
        var queue = context.createQueue("queue:///" + QUEUE + "?targetClient=1");
        byte[] body = noise(100 * MEBIBYTE);
        var producer = context.createProducer().send(queue, body);
        try (var consumer = context.createConsumer(queue)) {
            assertArrayEquals(body, receive(consumer).getBody(byte[].class));
        }
        assertReason(2010, () -> producer.send(queue, new byte[body.length + 1]));
        producer.send(queue, body);
        assertArrayEquals(body, next(listen(context, QUEUE)).getBody(byte[].class));
    }

    @Test
    void eachConnectionIsGivenATagThatItsSessionsShare() throws Exception {
        var first = connection();
        String tag = tagOf(first);
        assertTrue(tag.matches("MQCT[0-9A-F]{16}QM1_.*"), tag);
        assertEquals(tag, tagOf(first.createSession()));
        assertNotEquals(tag, tagOf(connection()));
        qm.kill();
        qm.start();
        assertNotEquals(tag, tagOf(keep(through(newRelay()).createConnection())));
    }

    @Test
    void anApplicationsOwnTagIsKept() throws Exception {
        var factory = factory();
        factory.setConnTag(Arrays.copyOf("payments".getBytes(US_ASCII), 128));
        assertEquals("payments", tagOf(keep(factory.createConnection())));
    }

    @Test
    void aClientIdentifierIsOneConnectionsUntilThatCloses() throws Exception {
        String identifier = UUID.randomUUID().toString();
        var first = connection();
        first.setClientID(identifier);
        assertThrows(InvalidClientIDException.class, () -> connection().setClientID(identifier));
        first.close();
        connection().setClientID(identifier);
    }

    private void allowTheLargestMessages() throws Exception {
        String limit = "MAXMSGL(" + 100 * MEBIBYTE + ")";
        qm.mqsc("ALTER QMGR " + limit, "ALTER QLOCAL(" + QUEUE + ") " + limit);
        alterChannel(limit);
    }

    private static byte[] noise(int length) {
        var bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static String tagOf(Object connectionOrSession) throws JMSException {
        var properties = (JmsPropertyContext) connectionOrSession;
        return properties.getStringProperty(WMQConstants.WMQ_RESOLVED_CONNECTION_TAG).trim();
    }
}
