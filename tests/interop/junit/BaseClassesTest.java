import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQDistributionListItem;
import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import support.ClientTest;

/** IBM's classes for Java, which are the MQI in objects. */
class BaseClassesTest extends ClientTest {
    private static final int BOTH_WAYS = CMQC.MQOO_INPUT_SHARED | CMQC.MQOO_OUTPUT;

    private static MQMessage text(String text) throws IOException {
        var message = new MQMessage();
        message.format = CMQC.MQFMT_STRING;
        message.characterSet = 1208;
        message.writeString(text);
        return message;
    }

    private static String textOf(MQMessage message) throws IOException {
        return message.readStringOfByteLength(message.getDataLength());
    }

    private static byte[] bytesOf(MQMessage message) throws IOException {
        var bytes = new byte[message.getDataLength()];
        message.readFully(bytes);
        return bytes;
    }

    private static MQPutMessageOptions putting(int bits) {
        var options = new MQPutMessageOptions();
        options.options = bits;
        return options;
    }

    private static MQGetMessageOptions getting(int bits) {
        var options = new MQGetMessageOptions();
        options.options = bits;
        return options;
    }

    private static MQMessage get(MQQueue queue, int bits) throws MQException {
        var message = new MQMessage();
        queue.get(message, getting(bits));
        return message;
    }

    @Test
    void theyPutGetInquireAndSet() throws Exception {
        qm.mqsc("DEFINE PROCESS(WORKER) APPLICID('/bin/true')");
        var manager = baseConnection();
        assertEquals(943, manager.getCommandLevel());
        assertEquals(4 << 20, manager.getMaximumMessageLength());
        assertTrue(manager.getDistributionListCapable());
        assertEquals("/bin/true",
            manager.accessProcess("WORKER", CMQC.MQOO_INQUIRE).getApplicationId().trim());
        manager.put(QUEUE, text("Grüße"));
        var queue = manager.accessQueue(QUEUE, BOTH_WAYS | CMQC.MQOO_INQUIRE | CMQC.MQOO_SET);
        queue.setTriggerData("set");
        assertEquals("set", queue.getTriggerData().trim());
        assertEquals(1, queue.getCurrentDepth());
        assertEquals("Grüße", textOf(get(queue, 0)));
        assertReason(2033, () -> get(queue, 0));
        queue.setInhibitPut(CMQC.MQQA_PUT_INHIBITED);
        assertReason(2051, () -> queue.put(text("refused")));
    }

    @Test
    void aUnitOfWorkIsCommittedOrBackedOut() throws Exception {
        var manager = baseConnection();
        var queue = manager.accessQueue(QUEUE, BOTH_WAYS);
        queue.put(text("dropped"), putting(CMQC.MQPMO_SYNCPOINT));
        manager.backout();
        queue.put(text("kept"), putting(CMQC.MQPMO_SYNCPOINT));
        manager.commit();
        get(queue, CMQC.MQGMO_SYNCPOINT);
        manager.backout();
        MQMessage again = get(queue, CMQC.MQGMO_SYNCPOINT);
        assertEquals("kept 1", textOf(again) + " " + again.backoutCount);
        manager.commit();
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aReplyIsMatchedOnADynamicQueueAndHasItsProperties() throws Exception {
        var manager = baseConnection();
        var replies = manager.accessQueue("DEV.APP.MODEL.QUEUE", BOTH_WAYS, null, "REPLY.*", null);
        for (byte number = 1; number <= 2; ++number) {
            var reply = text("reply " + number);
            reply.correlationId = Arrays.copyOf(new byte[] {number}, 24);
            reply.setIntProperty("number", number);
            manager.put(replies.getName(), reply);
        }
        var got = new MQMessage();
        got.correlationId = Arrays.copyOf(new byte[] {2}, 24);
        replies.get(got, getting(CMQC.MQGMO_PROPERTIES_IN_HANDLE));
        assertEquals("reply 2", textOf(got));
        assertEquals(2, got.getIntProperty("number"));
        assertReason(2080, () -> replies.get(new MQMessage(), getting(0), 3));
        String name = replies.getName();
        replies.close();
        assertReason(2085, () -> manager.accessQueue(name, CMQC.MQOO_OUTPUT));
    }

    @Test
    void aLockedMessageIsHiddenUntilItIsUnlocked() throws Exception {
        qm.run("quoin", "put", QUEUE, "first", "second");
        var manager = baseConnection();
        // The client unlocks only through a queue that is open for input too.
        var owner = manager.accessQueue(QUEUE, CMQC.MQOO_BROWSE | CMQC.MQOO_INPUT_SHARED);
        var other = manager.accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED);
        MQMessage locked = get(owner, CMQC.MQGMO_BROWSE_FIRST | CMQC.MQGMO_LOCK);
        byte[] identifier = locked.messageId.clone();
        assertEquals("second", textOf(get(other, 0)));
        owner.get(locked, getting(CMQC.MQGMO_UNLOCK));
        assertArrayEquals(identifier, locked.messageId);
        assertArrayEquals(identifier, get(other, 0).messageId);
    }

    @Test
    void theQueueManagerConvertsEbcdic() throws Exception {
        String text = "Grüße [from] a mainframe!";
        var queue = baseConnection().accessQueue(QUEUE, BOTH_WAYS);
        for (var target : Map.of(1208, "UTF-8", 1200, "UTF-16BE", 37, "IBM037").entrySet()) {
            var sent = new MQMessage();
            sent.format = CMQC.MQFMT_STRING;
            sent.characterSet = 500;
            sent.writeString(text);
            queue.put(sent);
            var got = new MQMessage();
            got.characterSet = target.getKey();
            queue.get(got, getting(CMQC.MQGMO_CONVERT));
            assertEquals(target.getKey(), got.characterSet);
            assertArrayEquals(text.getBytes(target.getValue()), bytesOf(got));
        }
    }

    @Test
    void aLongMessageIsCutIntoSegmentsAndJoinedAfterAKill() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXMSGL(16384) DEFPSIST(YES)");
        var bytes = new byte[100_000];
        new Random(1).nextBytes(bytes);
        var sent = new MQMessage();
        sent.write(bytes);
        var manager = baseConnection();
        assertReason(2030, () -> manager.accessQueue(QUEUE, CMQC.MQOO_OUTPUT).put(sent));
        sent.messageFlags = CMQC.MQMF_SEGMENTATION_ALLOWED;
        manager.put(QUEUE, sent);
        manager.disconnect();
        qm.kill();
        qm.start();
        assertEquals(7, qm.depth(QUEUE));

        var queue = baseConnection().accessQueue(QUEUE, BOTH_WAYS | CMQC.MQOO_BROWSE);
        var first = new MQMessage();
        var options = getting(CMQC.MQGMO_BROWSE_FIRST);
        queue.get(first, options);
        assertEquals(16384, first.getDataLength());
        assertEquals(CMQC.MQSS_SEGMENT, options.segmentStatus);
        assertArrayEquals(bytes, bytesOf(get(queue, CMQC.MQGMO_COMPLETE_MSG)));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void anApplicationsOwnSegmentsAreJoinedOnceTheyAreAllThere() throws Exception {
        var manager = baseConnection();
        var output = manager.accessQueue(QUEUE, CMQC.MQOO_OUTPUT);
        var input = manager.accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED);
        for (String part : List.of("one ", "two ", "three")) {
            assertReason(2033, () -> get(input, CMQC.MQGMO_COMPLETE_MSG));
            var segment = text(part);
            segment.messageFlags =
                part.equals("three") ? CMQC.MQMF_LAST_SEGMENT : CMQC.MQMF_SEGMENT;
            output.put(segment, putting(CMQC.MQPMO_LOGICAL_ORDER));
        }
        assertEquals("one two three", textOf(get(input, CMQC.MQGMO_COMPLETE_MSG)));
    }

    @Test
    void groupsThatAreMixedUpAreGotWholeAndInOrder() throws Exception {
        var manager = baseConnection();
        var outputs = Map.of('a', manager.accessQueue(QUEUE, CMQC.MQOO_OUTPUT), 'b',
            manager.accessQueue(QUEUE, CMQC.MQOO_OUTPUT), 'c',
            manager.accessQueue(QUEUE, CMQC.MQOO_OUTPUT));
        for (String name : List.of("c1", "a1", "b1", "a2", "b2.", "a3.")) {
            var item = text(name);
            item.messageFlags =
                name.endsWith(".") ? CMQC.MQMF_LAST_MSG_IN_GROUP : CMQC.MQMF_MSG_IN_GROUP;
            outputs.get(name.charAt(0)).put(item, putting(CMQC.MQPMO_LOGICAL_ORDER));
        }
        assertReason(
            2241, () -> outputs.get('c').put(text("alone"), putting(CMQC.MQPMO_LOGICAL_ORDER)));

        var input = manager.accessQueue(QUEUE, CMQC.MQOO_INPUT_SHARED);
        var options = getting(CMQC.MQGMO_LOGICAL_ORDER | CMQC.MQGMO_ALL_MSGS_AVAILABLE);
        for (String name : List.of("a1", "a2", "a3.", "b1", "b2.")) {
            var item = new MQMessage();
            input.get(item, options);
            assertEquals(name, textOf(item));
            assertEquals(name.charAt(1) - '0', item.messageSequenceNumber);
            assertEquals(name.endsWith(".") ? CMQC.MQGS_LAST_MSG_IN_GROUP : CMQC.MQGS_MSG_IN_GROUP,
                options.groupStatus);
        }
        assertReason(2033, () -> input.get(new MQMessage(), options));
    }

    @Test
    void aTopicIsPublishedToAndSubscribedTo() throws Exception {
        var manager = baseConnection();
        var subscriber = manager.accessTopic(
            "#", "DEV.BASE.TOPIC", CMQC.MQTOPIC_OPEN_AS_SUBSCRIPTION, CMQC.MQSO_CREATE);
        var queue = manager.accessQueue(QUEUE, BOTH_WAYS);
        manager.accessTopic(queue, "dev//base", null, CMQC.MQSO_CREATE);
        manager
            .accessTopic(
                "base", "DEV.BASE.TOPIC", CMQC.MQTOPIC_OPEN_AS_PUBLICATION, CMQC.MQOO_OUTPUT)
            .put(text("news"));
        var got = new MQMessage();
        subscriber.get(got, getting(CMQC.MQGMO_PROPERTIES_IN_HANDLE));
        assertEquals("dev//base=news", got.getStringProperty("mqps.Top") + "=" + textOf(got));
        assertEquals("news", textOf(get(queue, 0)));
    }

    @Test
    void aDurableSubscriptionIsResumedAndRemoved() throws Exception {
        int options = CMQC.MQSO_CREATE | CMQC.MQSO_RESUME | CMQC.MQSO_DURABLE | CMQC.MQSO_MANAGED;
        var first = baseConnection();
        first.accessTopic("dev/a", null, options, null, "KEPT");
        first.disconnect();
        var second = baseConnection();
        second.put(CMQC.MQOT_TOPIC, null, null, "dev/a", text("meanwhile"));
        var subscriber = second.accessTopic("dev/a", null, options, null, "KEPT");
        var got = new MQMessage();
        subscriber.get(got);
        assertEquals("meanwhile", textOf(got));
        assertTrue(qm.mqsc("DISPLAY SUB(*)").contains("KEPT"));
        subscriber.getSubscriptionReference().setCloseOptions(CMQC.MQCO_REMOVE_SUB);
        subscriber.close();
        assertFalse(qm.mqsc("DISPLAY SUB(*)").contains("KEPT"));
    }

    @Test
    void aDistributionListReachesEachQueueAndEachArrivalIsReported() throws Exception {
        var manager = baseConnection();
        assertEquals(List.of(259, 259), distribute(manager, QUEUE, OTHER_QUEUE));
        assertEquals(List.of(2137, 259), distribute(manager, "NOWHERE", QUEUE));
        assertEquals("to all\nto all\n", qm.run("quoin", "get", QUEUE, "--all"));
        assertEquals(1, qm.depth(OTHER_QUEUE));
    }

    /** Gives each queue's reason code, or the feedback of the report on its own identifier. */
    private static List<Integer> distribute(MQQueueManager manager, String... names)
        throws Exception {
        var items = new MQDistributionListItem[names.length];
        for (int index = 0; index < names.length; ++index) {
            items[index] = new MQDistributionListItem();
            items[index].queueName = names[index];
        }
        var list = manager.accessDistributionList(items, CMQC.MQOO_OUTPUT);
        var message = text("to all");
        message.report = CMQC.MQRO_COA;
        message.replyToQueueName = "DEV.QUEUE.3";
        var options = new MQPutMessageOptions();
        options.recordFields = CMQC.MQPMRF_MSG_ID;
        try {
            list.put(message, options);
        } catch (MQException mixed) {
            assertEquals(CMQC.MQRC_MULTIPLE_REASONS, mixed.getReason());
        }
        list.close();
        var reports = manager.accessQueue(message.replyToQueueName, CMQC.MQOO_INPUT_SHARED);
        var results = new Integer[items.length];
        for (int index = 0; index < items.length; ++index) {
            results[index] = items[index].reasonCode;
            if (results[index] == 0) {
                var report = new MQMessage();
                report.correlationId = items[index].messageId.clone();
                reports.get(report);
                assertArrayEquals(items[index].messageId, report.correlationId);
                results[index] = report.feedback;
            }
        }
        return List.of(results);
    }
}
