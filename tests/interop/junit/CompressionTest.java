import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQXC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Vector;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import support.ClientTest;
import support.Waiting;

/** IBM's client compresses what it sends, and expands what Quoin sends. */
class CompressionTest extends ClientTest {
    /** Every length modulo four, either side of a segment, and long enough to be sent in turns. */
    private static final int[] SIZES = {0, 1, 1002, 1003, 32_000, 32_700, 100_001, 700_000};

    private MQConnectionFactory compressing(int header, int method, int sharing) throws Exception {
        qm.mqsc("ALTER CHANNEL(" + CHANNEL + ") CHLTYPE(SVRCONN) COMPHDR(SYSTEM) COMPMSG(ANY)"
            + " SHARECNV(" + sharing + ")");
        var factory = factory();
        factory.setHdrCompList(new Vector<>(List.of(header)));
        factory.setMsgCompList(new Vector<>(List.of(method)));
        return factory;
    }

    /** A tenth of it does not shrink. The rest is runs, with the escape among them. */
    private static byte[] body(int size) {
        var bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        for (int place = size / 10; place < size; ++place) {
            bytes[place] = (byte) (place % 300 == 0 ? 0xAB : place / 300 % 128);
        }
        return bytes;
    }

    private static void send(JMSContext context, String queue, int size) {
        context.createProducer()
            .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
            .setJMSCorrelationID("size " + size)
            .send(context.createQueue(queue), body(size));
    }

    private static void assertWhole(int size, Message message) throws Exception {
        assertEquals("size " + size, message.getJMSCorrelationID());
        byte[] received = message.getBody(byte[].class);
        assertArrayEquals(body(size), received == null ? new byte[0] : received);
    }

    private String status() throws Exception {
        return qm.mqsc("DISPLAY CHSTATUS(" + CHANNEL + ") COMPHDR COMPMSG BYTSSENT BYTSRCVD");
    }

    private static long sumOf(String field, String status) {
        var found = Pattern.compile(field + "\\((\\d+)").matcher(status).results();
        return found.mapToLong(each -> Long.parseLong(each.group(1))).sum();
    }

    @ParameterizedTest
    @CsvSource({"8,0,NONE,10", "8,1,RLE,10", "0,1,RLE,1", "8,2,ZLIBFAST,10", "0,4,ZLIBHIGH,10"})
    void putsGetsAndListenersShareASocket(int header, int method, String name, int sharing)
        throws Exception {
        var producing = keep(compressing(header, method, sharing).createContext());
        var receiving = keep(producing.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        var listening = keep(producing.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        var heard = new LinkedBlockingQueue<Message>();
        listening.createConsumer(listening.createQueue(OTHER_QUEUE)).setMessageListener(heard::add);
        var consumer = receiving.createConsumer(receiving.createQueue(QUEUE));
        for (int size : SIZES) {
            send(producing, OTHER_QUEUE, size);
            send(producing, QUEUE, size);
            assertWhole(size, receive(consumer));
            assertNull(consumer.receiveNoWait());
            assertWhole(size, Waiting.next(heard));
        }

        String status = status();
        assertTrue(
            status.contains(header == 0 ? "COMPHDR(NONE," : "COMPHDR(SYSTEM,SYSTEM"), status);
        assertTrue(status.contains("COMPMSG(" + name + "," + name), status);
        long carried = 2L * Arrays.stream(SIZES).sum();
        for (String field : List.of("BYTSSENT", "BYTSRCVD")) {
            assertEquals(method != 0, sumOf(field, status) < carried / 2, status);
        }
    }

    @Test
    void readAheadTopicsRefusalsAndAReconnectionKeepTheEndsInStep() throws Exception {
        var relay = newRelay();
        var factory = compressing(CMQXC.MQCOMPRESS_SYSTEM, CMQXC.MQCOMPRESS_ZLIBFAST, 10);
        factory.setPort(relay.port());
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        var context = keep(factory.createContext());
        var topic = context.createTopic("dev/prices");
        var subscriber = context.createConsumer(topic);
        // The client cannot compress an MQPUT1 to a topic, and a producer for one topic makes none.
        assertReason(2026, () -> context.createProducer().send(topic, "never sent"));
        var session = keep(factory.createConnection()).createSession();
        var publication = session.createBytesMessage();
        publication.setJMSCorrelationID("size 500");
        publication.writeBytes(body(500));
        session.createProducer(topic).send(publication);
        assertWhole(500, receive(subscriber));
        session.close();

        var consumer = context.createConsumer(
            context.createQueue("queue:///" + QUEUE + "?readAheadAllowed=1"));
        qm.mqsc("ALTER QLOCAL(" + OTHER_QUEUE + ") PUT(DISABLED)");
        for (int round = 0; round < 2; ++round) {
            if (round > 0) {
                int before = relay.accepted();
                relay.dropSockets();
                Waiting.waitUntil("a reconnection", () -> relay.accepted() > before);
            }
            for (int size = 100; size < 105; ++size) {
                send(context, QUEUE, size);
                assertReason(2051, () -> send(context, OTHER_QUEUE, 50));
            }
            for (int size = 100; size < 105; ++size) {
                assertWhole(size, receive(consumer));
            }
        }
        assertTrue(status().contains("COMPMSG(ZLIBFAST,"));
    }
}
