import static com.ibm.msg.client.jakarta.wmq.WMQConstants.WMQ_READ_AHEAD_DELIVERALL;
import static com.ibm.msg.client.jakarta.wmq.WMQConstants.WMQ_READ_AHEAD_DELIVERCURRENT;
import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.inBackground;
import static support.Waiting.resultOf;
import static support.Waiting.waitUntil;

import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueue;
import com.ibm.mq.constants.CMQC;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.Consuming;

class ReadAheadTest extends Consuming {
    private static final String AHEAD = "queue:///" + QUEUE + "?readAheadAllowed=1";

    private Connection connection;
    private Session session;

    /** The destination's setting is 1 for yes, 0 for no, and -1 to leave it to the queue. */
    @ParameterizedTest
    @CsvSource({"NO,1,0", "NO,-1,2", "YES,-1,0", "YES,0,2", "DISABLED,1,2"})
    void theQueueAndTheDestinationDecide(String queueSetting, int allowed, int left)
        throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") DEFREADA(" + queueSetting + ")");
        put(QUEUE, NOT_PERSISTENT, numbers(3));
        var consumer = open("queue:///" + QUEUE + "?readAheadAllowed=" + allowed, AUTO_ACKNOWLEDGE);
        assertEquals("0", describe(consumer.receiveNoWait()));
        assertEquals(left, qm.depth(QUEUE));
        assertEquals("1", describe(consumer.receiveNoWait()));
        assertEquals("2", describe(receive(consumer)));
        assertNull(consumer.receiveNoWait());
    }

    @Test
    void aPersistentMessageStaysUntilItIsAskedFor() throws Exception {
        put(QUEUE, NOT_PERSISTENT, List.of("a", "b"));
        put("kept", "kept too");
        put(QUEUE, NOT_PERSISTENT, List.of("c"));
        var consumer = open(AHEAD, AUTO_ACKNOWLEDGE);
        for (String text : List.of("a", "b")) {
            assertEquals(text, describe(receive(consumer)));
            assertEquals(List.of("kept", "kept too", "c"), contentOf(QUEUE));
        }
        assertEquals("kept", describe(receive(consumer)));
        connection.close();
        assertEquals(List.of("kept too", "c"), contentOf(QUEUE));
    }

    @Test
    void aListenerIsNotSentAPersistentMessageWhileItIsBusy() throws Exception {
        put(QUEUE, NOT_PERSISTENT, List.of("a", "b"));
        put("kept");
        var gate = new Gate();
        open(AHEAD, AUTO_ACKNOWLEDGE).setMessageListener(listener(gate));
        gate.waitForListener();
        assertEquals(List.of("kept"), contentOf(QUEUE));
        gate.open();
        assertEquals(List.of("a", "b", "kept"), hear(3));
    }

    @ParameterizedTest
    @ValueSource(ints = {SESSION_TRANSACTED, CLIENT_ACKNOWLEDGE})
    void nothingIsReadAheadInATransaction(int mode) throws Exception {
        put(QUEUE, NOT_PERSISTENT, numbers(3));
        var consumer = open(AHEAD, mode);
        assertEquals("0", describe(receive(consumer)));
        assertEquals(List.of("1", "2"), contentOf(QUEUE));
        session.close();
        assertEquals(numbers(3), contentOf(QUEUE));
    }

    @ParameterizedTest
    @ValueSource(ints = {AUTO_ACKNOWLEDGE, SESSION_TRANSACTED})
    void aReceiveWaitsAndFailsAsItDoesWithoutReadAhead(int mode) throws Exception {
        var consumer = open(AHEAD, mode);
        for (String persistence : List.of(PERSISTENT, NOT_PERSISTENT, PERSISTENT)) {
            assertNull(consumer.receive(50));
            Future<Message> receive = blocked(consumer::receive);
            put(QUEUE, persistence, List.of("late"));
            assertEquals("late", describe(resultOf(receive)));
        }
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(DISABLED)");
        assertReason(2016, consumer::receiveNoWait);
        assertReason(2016, consumer::receive);
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(ENABLED)");
        Future<Message> receive = blocked(consumer::receive);
        consumer.close();
        assertNull(resultOf(receive));
    }

    @Test
    void noMoreIsSentThanTheClientHasRoomFor() throws Exception {
        qm.run("quoin", "put", QUEUE, "--size", 3000, "--count", 100);
        var consumer = open(AHEAD, AUTO_ACKNOWLEDGE);
        receive(consumer);
        // Its buffer holds 102,400 bytes, and each descriptor counts for 364.
        assertEquals(100 - 31, qm.depth(QUEUE));
    }

    /** The client has reported its room by then, and counts on being sent whatever comes. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPersistentMessageFollowsAFullBuffer(boolean usesBaseClasses) throws Exception {
        qm.run("quoin", "put", QUEUE, "--size", 3000, "--count", 30);
        put("kept");
        Callable<String> next;
        if (usesBaseClasses) {
            var queue =
                baseConnection().accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED | CMQC.MQOO_READ_AHEAD);
            next = () -> get(queue, CMQC.MQGMO_WAIT);
        } else {
            var consumer = open(AHEAD, AUTO_ACKNOWLEDGE);
            next = () -> describe(consumer.receive());
        }
        for (int count = 0; count < 30; count++) {
            assertEquals(3000, next.call().length());
        }
        assertEquals(List.of("kept"), contentOf(QUEUE));
        assertEquals("kept", next.call());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMixedRunArrivesWholeAndInOrder(boolean listens) throws Exception {
        var consumer = open(AHEAD, AUTO_ACKNOWLEDGE);
        Future<List<String>> arrivals = inBackground(() -> {
            if (listens) {
                consumer.setMessageListener(listener());
            }
            for (int count = 0; !listens && count < 600; count++) {
                heard.add(describe(count % 3 == 0 ? poll(consumer) : consumer.receive()));
            }
            return hear(600);
        });
        var random = new Random(1);
        var context = context(SESSION_TRANSACTED);
        var texts = new ArrayList<String>();
        for (String number : numbers(600)) {
            texts.add(number + ".".repeat(random.nextInt(30) == 0 ? random.nextInt(150_000) : 0));
            context.createProducer()
                .setDeliveryMode(
                    random.nextInt(10) == 0 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT)
                .send(context.createQueue(QUEUE), texts.get(texts.size() - 1));
            if (random.nextInt(20) == 0) {
                context.commit();
            }
        }
        context.commit();
        assertIterableEquals(texts, resultOf(arrivals));
        connection.close();
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aStreamDoesNotStarveAnotherListenerOfItsSession() throws Exception {
        put(QUEUE, NOT_PERSISTENT, numbers(2000));
        put(OTHER_QUEUE, PERSISTENT, List.of("first", "second"));
        var streaming = open(AHEAD, AUTO_ACKNOWLEDGE);
        connection.stop();
        streaming.setMessageListener(listener());
        session.createConsumer(session.createQueue(OTHER_QUEUE)).setMessageListener(listener());
        connection.start();
        var texts = hear(2002);
        assertTrue(texts.indexOf("second") < 1000);
        assertTrue(texts.remove("first") && texts.remove("second"));
        assertEquals(numbers(2000), texts);
    }

    @ParameterizedTest
    @ValueSource(ints = {WMQ_READ_AHEAD_DELIVERALL, WMQ_READ_AHEAD_DELIVERCURRENT})
    void aCloseFollowsItsPolicyAndLeavesWhatIsPersistent(int policy) throws Exception {
        put(QUEUE, NOT_PERSISTENT, numbers(50));
        put("kept");
        var gate = new Gate();
        var consumer = open(AHEAD + "&readAheadClosePolicy=" + policy, AUTO_ACKNOWLEDGE);
        consumer.setMessageListener(listener(gate));
        gate.waitForListener();
        assertEquals(List.of("kept"), contentOf(QUEUE));
        var closing = blockedIn(consumer);
        gate.open();
        resultOf(closing);

        var found = new ArrayList<>(heard);
        found.addAll(contentOf(QUEUE));
        assertEquals("kept", found.remove(found.size() - 1));
        assertEquals(numbers(policy == WMQ_READ_AHEAD_DELIVERALL ? 50 : found.size()), found);
        assertFalse(found.isEmpty() || qm.log().contains("refused"));
    }

    @Test
    void aSubscriberReadsAhead() throws Exception {
        open(QUEUE, AUTO_ACKNOWLEDGE);
        var consumer =
            session.createConsumer(session.createTopic("topic://dev/a?readAheadAllowed=1"));
        qm.run("quoin", "publish", "dev/a", "one", "two", "three");
        assertEquals("one", describe(receive(consumer)));
        waitUntil("an empty queue",
            () -> qm.mqsc("DISPLAY QLOCAL(SYSTEM.MANAGED.*) CURDEPTH").contains("CURDEPTH(0)"));
        assertEquals("two", describe(receive(consumer)));
    }

    @Test
    void theBaseClassesBrowseAndCloseGently() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") DEFREADA(YES)");
        put(QUEUE, NOT_PERSISTENT, List.of("a", "b"));
        put("kept");
        var browser = baseConnection().accessQueue(QUEUE, CMQC.MQOO_BROWSE);
        assertEquals("a", get(browser, CMQC.MQGMO_BROWSE_FIRST));
        assertEquals("b", get(browser, CMQC.MQGMO_BROWSE_NEXT));
        assertEquals("a", get(browser, CMQC.MQGMO_BROWSE_FIRST));
        assertEquals("b", get(browser, CMQC.MQGMO_BROWSE_NEXT));
        assertEquals("kept", get(browser, CMQC.MQGMO_BROWSE_NEXT));
        assertReason(2033, () -> get(browser, CMQC.MQGMO_BROWSE_NEXT));

        var queue = baseConnection().accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED);
        assertEquals("a", get(queue, CMQC.MQGMO_NO_WAIT));
        queue.setCloseOptions(CMQC.MQCO_QUIESCE);
        assertReason(2458, queue::close);
        assertEquals("b", get(queue, CMQC.MQGMO_NO_WAIT));
        assertReason(2518, () -> get(queue, CMQC.MQGMO_NO_WAIT));
        queue.close();

        var cramped = baseConnection().accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED);
        assertReason(2080, () -> cramped.get(new MQMessage(), new MQGetMessageOptions(), 1));
        cramped.close();
        assertEquals(List.of("kept"), contentOf(QUEUE));
    }

    private static String get(MQQueue queue, int options) throws Exception {
        var message = new MQMessage();
        var getOptions = new MQGetMessageOptions();
        getOptions.options = options;
        getOptions.waitInterval = CMQC.MQWI_UNLIMITED;
        queue.get(message, getOptions);
        return message.readStringOfByteLength(message.getDataLength());
    }

    /** Its waits are so short that their ends cross messages. */
    private static Message poll(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receiveNoWait();
        while (message == null) {
            message = consumer.receive(1);
        }
        return message;
    }

    private MessageConsumer open(String queue, int mode) throws JMSException {
        connection = connection();
        session = connection.createSession(mode);
        connection.start();
        return session.createConsumer(session.createQueue(queue));
    }
}
