import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Texts;
import support.Waiting;

/** What a JMS message carries, and the queues that it travels by. */
class MessagesTest extends ClientTest {
    private static final String AWKWARD = " <\"€😀\" & 'J'>\n";
    private static final Map<String, Object> VALUES = new LinkedHashMap<>();

    static {
        VALUES.put("aBoolean", true);
        VALUES.put("aByte", Byte.MIN_VALUE);
        VALUES.put("aShort", Short.MAX_VALUE);
        VALUES.put("anInteger", Integer.MIN_VALUE);
        VALUES.put("aLong", Long.MAX_VALUE);
        VALUES.put("aFloat", Float.MIN_VALUE);
        VALUES.put("aDouble", Double.NEGATIVE_INFINITY);
        VALUES.put("aString", AWKWARD);
        VALUES.put("aNull", null);
    }

    private static byte[] everyByte() {
        var bytes = new byte[256];
        for (int value = 0; value < bytes.length; ++value) {
            bytes[value] = (byte) value;
        }
        return bytes;
    }

    private static void assertHasValues(Message message) throws JMSException {
        for (var entry : VALUES.entrySet()) {
            assertTrue(message.propertyExists(entry.getKey()), entry.getKey());
            assertEquals(entry.getValue(), message.getObjectProperty(entry.getKey()));
        }
    }

    @Test
    void everyTypeOfBodyAndPropertyOutlivesAKillOnAQueueAndOnATopic() throws Exception {
        var sender = context();
        var queue = sender.createQueue(QUEUE);
        qm.mqsc("DEFINE SUB(COPIES) TOPICSTR('dev/types') DEST(" + OTHER_QUEUE + ")");
        var bytes = sender.createBytesMessage();
        bytes.writeBytes(everyByte());
        var map = sender.createMapMessage();
        var stream = sender.createStreamMessage();
        for (var entry : VALUES.entrySet()) {
            map.setObject(entry.getKey(), entry.getValue());
            stream.writeObject(entry.getValue());
        }
        map.setBytes("bytes", everyByte());
        map.setChar("aChar", 'ß');
        stream.writeBytes(everyByte());
        for (Message message : List.of(sender.createMessage(), sender.createTextMessage(AWKWARD),
                 sender.createTextMessage(), bytes, map, stream,
                 sender.createObjectMessage(new BigDecimal("19.99")))) {
            for (var entry : VALUES.entrySet()) {
                message.setObjectProperty(entry.getKey(), entry.getValue());
            }
            sender.createProducer()
                .send(queue, message)
                .send(sender.createTopic("dev/types"), message);
        }
        sender.close();
        qm.kill();
        qm.start();
        assertHoldsEveryType(QUEUE);
        assertHoldsEveryType(OTHER_QUEUE);
    }

    private void assertHoldsEveryType(String queue) throws Exception {
        var context = context();
        var consumer = context.createConsumer(context.createQueue(queue));
        var got = new ArrayList<Message>();
        for (Message message; (message = consumer.receiveNoWait()) != null;) {
            assertHasValues(message);
            got.add(message);
        }
        assertEquals(7, got.size());
        assertNull(got.get(0).getBody(Object.class));
        assertEquals(AWKWARD, assertInstanceOf(TextMessage.class, got.get(1)).getText());
        assertNull(assertInstanceOf(TextMessage.class, got.get(2)).getText());
        assertArrayEquals(
            everyByte(), assertInstanceOf(BytesMessage.class, got.get(3)).getBody(byte[].class));
        var map = assertInstanceOf(MapMessage.class, got.get(4));
        var stream = assertInstanceOf(StreamMessage.class, got.get(5));
        for (var entry : VALUES.entrySet()) {
            assertEquals(entry.getValue(), map.getObject(entry.getKey()));
            assertEquals(entry.getValue(), stream.readObject());
        }
        assertArrayEquals(everyByte(), map.getBytes("bytes"));
        assertEquals('ß', map.getChar("aChar"));
        assertArrayEquals(everyByte(), (byte[]) stream.readObject());
        assertThrows(MessageEOFException.class, stream::readObject);
        assertEquals(
            new BigDecimal("19.99"), assertInstanceOf(ObjectMessage.class, got.get(6)).getObject());
    }

    @Test
    void theHeadersArriveAsTheyWereSent() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        var consumer = context.createConsumer(queue);
        var sent = context.createTextMessage("order");
        sent.setJMSType("order");
        sent.setJMSCorrelationID("a correlation that is longer than 24 bytes");
        sent.setJMSReplyTo(context.createQueue(OTHER_QUEUE));
        sent.setStringProperty("JMSXGroupID", "basket");
        sent.setIntProperty("JMSXGroupSeq", 3);
        context.createProducer()
            .setPriority(7)
            .setTimeToLive(3_600_000)
            .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
            .send(queue, sent);
        Message got = receive(consumer);
        assertEquals(sent.getJMSMessageID(), got.getJMSMessageID());
        assertEquals(sent.getJMSCorrelationID(), got.getJMSCorrelationID());
        assertEquals(sent.getJMSTimestamp(), got.getJMSTimestamp());
        assertEquals(sent.getJMSExpiration(), got.getJMSExpiration());
        assertEquals(queue, got.getJMSDestination());
        assertTrue(got.getJMSReplyTo().toString().endsWith("/" + OTHER_QUEUE));
        assertEquals("order", got.getJMSType());
        assertEquals(7, got.getJMSPriority());
        assertEquals(DeliveryMode.NON_PERSISTENT, got.getJMSDeliveryMode());
        assertFalse(got.getJMSRedelivered());
        assertEquals(1, got.getIntProperty("JMSXDeliveryCount"));
        assertEquals("basket", got.getStringProperty("JMSXGroupID"));
        assertEquals(3, got.getIntProperty("JMSXGroupSeq"));
        assertEquals("app", got.getStringProperty("JMSXUserID").trim());

        sent.setJMSCorrelationIDAsBytes("bytes, \0 and all".getBytes(UTF_8));
        context.createProducer().send(queue, sent);
        assertEquals(
            "bytes, \0 and all", new String(receive(consumer).getJMSCorrelationIDAsBytes(), UTF_8));
    }

    @Test
    void priorityDecidesTheOrderUnlessTheQueueIsFifo() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + OTHER_QUEUE + ") MSGDLVSQ(FIFO)");
        var context = context();
        var expected = Map.of(QUEUE, "9b 9d 4a 4e 0c", OTHER_QUEUE, "4a 9b 0c 9d 4e");
        for (var entry : expected.entrySet()) {
            var queue = context.createQueue(entry.getKey());
            for (String text : "4a 9b 0c 9d 4e".split(" ")) {
                context.createProducer().setPriority(text.charAt(0) - '0').send(queue, text);
            }
            assertEquals(entry.getValue(), Texts.browse(context.createBrowser(queue)));
            assertEquals(5, qm.depth(entry.getKey()));
            assertEquals(entry.getValue(), Texts.drain(context.createConsumer(queue)));
        }
    }

    @Test
    void anExpiredMessageIsNeitherBrowsedNorReceivedAndIsReported() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        var reports = context.createQueue(OTHER_QUEUE);
        var brief = context.createTextMessage("brief");
        brief.setJMSReplyTo(reports);
        brief.setIntProperty(
            WMQConstants.JMS_IBM_REPORT_EXPIRATION, CMQC.MQRO_EXPIRATION_WITH_FULL_DATA);
        context.createProducer().setTimeToLive(100).send(queue, brief);
        context.createProducer().setTimeToLive(3_600_000).send(queue, "lasting");
        var browser = context.createBrowser(queue);
        Waiting.waitUntil("it has expired", () -> Texts.browse(browser).equals("lasting"));
        assertEquals("lasting", Texts.drain(context.createConsumer(queue)));
        Message report = receive(context.createConsumer(reports));
        assertEquals(CMQC.MQFB_EXPIRATION, report.getIntProperty(WMQConstants.JMS_IBM_FEEDBACK));
        assertEquals("brief", report.getBody(String.class));
    }

    @Test
    void aReplyComesBackThroughATemporaryQueue() throws Exception {
        var requester = context();
        var responder = context();
        var replies = requester.createTemporaryQueue();
        var request = requester.createTextMessage("ping");
        request.setJMSReplyTo(replies);
        request.setIntProperty("count", 7);
        requester.createProducer().send(requester.createQueue(QUEUE), request);

        Message got = receive(responder.createConsumer(responder.createQueue(QUEUE)));
        responder.createProducer().send(got.getJMSReplyTo(), "another's");
        responder.createProducer()
            .setJMSCorrelationID(got.getJMSMessageID())
            .send(got.getJMSReplyTo(), got.getBody(String.class) + got.getIntProperty("count"));

        String selector = "JMSCorrelationID='" + request.getJMSMessageID() + "'";
        assertEquals("ping7", Texts.drain(requester.createConsumer(replies, selector)));
    }

    @Test
    void aTemporaryQueueEndsWhenItIsDeletedOrWithItsConnection() throws Exception {
        var owner = context();
        var deleted = owner.createTemporaryQueue();
        var left = owner.createTemporaryQueue();
        var other = context();
        other.createProducer().send(deleted, "unread").send(left, "unread");
        String name = deleted.getQueueName();
        deleted.delete();
        assertReason(2085, () -> other.createProducer().send(other.createQueue(name), "late"));
        String leftName = left.getQueueName();
        assertEquals(1, qm.depth(leftName.replaceAll(".*/", "")));
        owner.close();
        assertReason(2085, () -> other.createProducer().send(other.createQueue(leftName), "late"));
    }

    @Test
    void aTemporaryTopicIsForItsOwnersConsumers() throws Exception {
        var owner = context();
        var topic = owner.createTemporaryTopic();
        var unrelated = owner.createTemporaryTopic();
        var consumer = owner.createConsumer(topic);
        var request = owner.createTextMessage("ping");
        request.setJMSReplyTo(topic);
        owner.createProducer().send(owner.createQueue(QUEUE), request).send(unrelated, "astray");

        var other = context();
        Message got = receive(other.createConsumer(other.createQueue(QUEUE)));
        other.createProducer().send(got.getJMSReplyTo(), "pong");
        assertEquals("pong", Texts.drain(consumer));
        assertThrows(InvalidDestinationRuntimeException.class, () -> other.createConsumer(topic));
        consumer.close();
        topic.delete();
        assertFalse(qm.mqsc("DISPLAY QLOCAL(SYSTEM.*)").contains("SYSTEM.MANAGED"));
    }

    @Test
    void temporaryTopicsOfTwoConnectionsDiffer() throws Exception {
        var first = context();
        var second = context();
        var consumer = first.createConsumer(first.createTemporaryTopic());
        second.createProducer().send(second.createTemporaryTopic(), "private");
        assertEquals("", Texts.drain(consumer));
    }

    @Test
    void anAliasLeadsToItsQueue() throws Exception {
        qm.mqsc("DEFINE QALIAS(ORDERS) TARGET(" + QUEUE + ")");
        var context = context();
        var alias = context.createQueue("queue://QM1/ORDERS");
        context.createProducer().send(alias, "by another name");
        assertEquals(1, qm.depth(QUEUE));
        assertEquals("by another name", Texts.drain(context.createConsumer(alias)));
    }
}
