import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Installation;
import support.Texts;
import support.Waiting;

/**
 * What must happen before a message is due happens before the commit that sends it, so nothing here
 * is a race against the delay.
 */
class DeliveryDelayTest extends ClientTest {
    private static final String WAITING = "SYSTEM.DDELAY.LOCAL.QUEUE";
    private static final String DEAD = "DEV.DEAD.LETTER.QUEUE";
    private static final long AN_HOUR = 3_600_000;

    private static JMSProducer shortly(JMSContext context) {
        return context.createProducer().setDeliveryDelay(200);
    }

    private void waitUntilNoneWaits() throws Exception {
        Waiting.waitUntil("no delayed message is left", () -> qm.depth(WAITING) == 0);
    }

    @Test
    void aMessageArrivesWholeAndNoSoonerThanItsDeliveryTime() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        var consumer = context.createConsumer(queue, "JMSCorrelationID = 'order 7'");
        var producer = context.createProducer().setJMSCorrelationID("order 7");
        var distant = context.createTextMessage("in seven weeks");
        producer.setDeliveryDelay(1L << 32).send(queue, distant);
        var sent = context.createTextMessage("Grüße");
        sent.setIntProperty("count", 7);
        long before = System.currentTimeMillis();
        producer.setDeliveryDelay(500).setPriority(6).setTimeToLive(AN_HOUR).send(queue, sent);
        long after = System.currentTimeMillis();

        Message got = receive(consumer);
        assertTrue(System.currentTimeMillis() >= sent.getJMSDeliveryTime());
        // The client reads its clock anew for this, so it need not be the timestamp plus the delay.
        assertTrue(got.getJMSDeliveryTime() >= before + 500);
        assertTrue(got.getJMSDeliveryTime() <= after + 500);
        assertEquals(sent.getJMSDeliveryTime(), got.getJMSDeliveryTime());
        assertEquals(sent.getJMSMessageID(), got.getJMSMessageID());
        assertEquals(sent.getJMSExpiration(), got.getJMSExpiration());
        assertEquals("Grüße 7 6",
            got.getBody(String.class) + " " + got.getIntProperty("count") + " "
                + got.getJMSPriority());
        assertEquals(0, qm.depth(QUEUE));
        assertEquals(1, qm.depth(WAITING));
        qm.run("quoin", "get", WAITING, "--message-id", distant.getJMSMessageID());
        assertEquals(0, qm.depth(WAITING));
    }

    @Test
    void theLongestMessageThatItsQueueTakesCanBeDelayed() throws Exception {
        var context = context();
        var queue = context.createQueue("queue:///" + QUEUE + "?targetClient=1");
        var bytes = new byte[4 << 20];
        new Random(1).nextBytes(bytes);
        shortly(context).send(queue, bytes);
        assertArrayEquals(bytes, receive(context.createConsumer(queue)).getBody(byte[].class));
    }

    @Test
    void everyKindOfSendCanBeDelayed() throws Exception {
        var context = context();
        var temporary = context.createTemporaryQueue();
        shortly(context).send(temporary, "temporary");
        var session = connection().createSession();
        var producer =
            session.createProducer(session.createQueue("queue:///" + QUEUE + "?putAsyncAllowed=1"));
        producer.setDeliveryDelay(200);
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        producer.send(session.createTextMessage("one"));
        producer.send(session.createTextMessage("two"));
        var consumer = context.createConsumer(context.createQueue(QUEUE));
        for (String text : List.of("one", "two")) {
            Message got = receive(consumer);
            assertEquals(text, got.getBody(String.class));
            assertTrue(System.currentTimeMillis() >= got.getJMSTimestamp() + 200);
        }
        assertEquals("temporary", receive(context.createConsumer(temporary)).getBody(String.class));
    }

    @Test
    void onlyACommitSendsIt() throws Exception {
        var sender = context(JMSContext.SESSION_TRANSACTED);
        var queue = sender.createQueue(QUEUE);
        shortly(sender).send(queue, "dropped");
        sender.rollback();
        shortly(sender).send(queue, "kept");
        var other = context();
        var consumer = other.createConsumer(queue);
        shortly(other).send(queue, "overtakes");
        assertEquals("overtakes", receive(consumer).getBody(String.class));
        assertNull(consumer.receiveNoWait());
        sender.commit();
        assertEquals("kept", receive(consumer).getBody(String.class));
        assertEquals(0, qm.depth(WAITING));
    }

    @Test
    void killsLeaveEachMessageOnceOnAQueueAndOnASubscription() throws Exception {
        var sender = context(JMSContext.SESSION_TRANSACTED);
        var queue = sender.createQueue(QUEUE);
        var topic = sender.createTopic("dev/a");
        sender.createSharedDurableConsumer(topic, "name").close();
        List<String> texts = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        var producer = sender.createProducer();
        for (String text : texts) {
            producer.setDeliveryDelay(500 + 10 * Integer.parseInt(text));
            producer.send(queue, text).send(topic, text);
        }
        producer.setDeliveryDelay(AN_HOUR).send(queue, "still waiting");
        sender.commit();
        shortly(sender).send(queue, "uncommitted");
        for (int kills = 0; kills < 3 || qm.depth(WAITING) > 1; ++kills) {
            qm.kill();
            qm.start();
            Thread.sleep(100L * kills);
        }
        qm.stop();
        qm.start();
        var reader = context();
        assertEquals(String.join(" ", texts), Texts.drain(reader.createConsumer(queue)));
        assertEquals(String.join(" ", texts),
            Texts.drain(reader.createSharedDurableConsumer(topic, "name")));
        assertEquals(1, qm.depth(WAITING));
    }

    @Test
    void aPublicationIsForTheSubscriptionsThatThereWereAtItsSend() throws Exception {
        var context = context();
        var topic = context.createTopic("dev/a");
        var stays = context.createConsumer(topic);
        var choosy = context.createConsumer(topic, "colour = 'red'");
        var leaves = context.createConsumer(topic);
        var sender = context(JMSContext.SESSION_TRANSACTED);
        shortly(sender).send(topic, "news");
        leaves.close();
        var late = context.createConsumer(topic);
        sender.commit();
        assertEquals("news", receive(stays).getBody(String.class));
        waitUntilNoneWaits();
        assertEquals("", Texts.drain(choosy) + Texts.drain(late));
        assertEquals(0, qm.depth(DEAD));
    }

    @Test
    void aTargetThatIsFullOrGoneMakesADeadLetter() throws Exception {
        var sender = context(JMSContext.SESSION_TRANSACTED);
        var session = connection().createSession(true, 0);
        try (var producer = session.createProducer(session.createQueue(OTHER_QUEUE))) {
            producer.setDeliveryDelay(200);
            producer.send(session.createTextMessage("gone"));
        }
        shortly(sender)
            .setJMSReplyTo(sender.createQueue("DEV.QUEUE.3"))
            .setProperty(WMQConstants.JMS_IBM_REPORT_EXCEPTION, CMQC.MQRO_EXCEPTION)
            .send(sender.createQueue(QUEUE), "full");
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(0)", "DELETE QLOCAL(" + OTHER_QUEUE + ")");
        session.commit();
        sender.commit();
        var reader = context();
        Message report = receive(reader.createConsumer(reader.createQueue("DEV.QUEUE.3")));
        assertEquals(2053, report.getIntProperty(WMQConstants.JMS_IBM_FEEDBACK));
        waitUntilNoneWaits();
        String letters = qm.run("quoin", "get", DEAD, "--all", "--raw");
        assertTrue(letters.matches("(?s)DLH .*" + OTHER_QUEUE + ".*goneDLH .*" + QUEUE + ".*full"),
            letters);
        assertTrue(qm.log().contains("goes to the dead-letter queue"));
    }

    @Test
    void withoutADeadLetterQueueItWaitsForItsTarget() throws Exception {
        qm.mqsc("ALTER QMGR DEADQ(' ')", "ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(0)");
        var context = context();
        var queue = context.createQueue(QUEUE);
        shortly(context).send(queue, "patient");
        qm.waitForLog("stays on " + WAITING);
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(1)");
        assertEquals("patient", receive(context.createConsumer(queue)).getBody(String.class));
    }

    @Test
    void whatCannotBeDelayedIsRefusedAtItsSend() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        assertReason(2085, () -> shortly(context).send(context.createQueue("ABSENT"), "x"));
        var retaining = shortly(context).setProperty(
            WMQConstants.JMS_IBM_RETAIN, WMQConstants.RETAIN_PUBLICATION);
        assertThrows(
            JMSRuntimeException.class, () -> retaining.send(context.createTopic("dev/a"), "x"));
        qm.mqsc("ALTER QLOCAL(" + WAITING + ") MAXDEPTH(0)");
        assertReason(2053, () -> shortly(context).send(queue, "x"));
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") PUT(DISABLED)");
        assertReason(2051, () -> shortly(context).send(queue, "x"));
    }

    @Test
    void aPublicationWhoseCopiesCannotAllWaitIsRefused() throws Exception {
        var context = context();
        var topic = context.createTopic("dev/a");
        context.createConsumer(topic);
        context.createConsumer(topic);
        var producer = context.createProducer().setDeliveryDelay(AN_HOUR);
        qm.mqsc("ALTER QLOCAL(" + WAITING + ") MAXDEPTH(1)");
        assertReason(2053, () -> producer.send(topic, "embargoed"));
        qm.mqsc("ALTER QLOCAL(" + WAITING + ") MAXDEPTH(2) PUT(DISABLED)");
        assertReason(2051, () -> producer.send(topic, "embargoed"));
        qm.mqsc("ALTER QLOCAL(" + WAITING + ") PUT(ENABLED)");
        producer.send(topic, "embargoed");
        assertEquals(2, qm.depth(WAITING));
        qm.mqsc("DELETE QLOCAL(" + WAITING + ") PURGE");
        assertReason(2085, () -> producer.send(topic, "embargoed"));
        assertEquals(0, qm.depth(DEAD));
    }

    @Test
    void aQueueManagerOfTheFirstFormatCanDelay() throws Exception {
        qm.stop();
        qm = newQueueManager("QM1");
        Files.createDirectories(qm.folder());
        var archive = Installation.SOURCE_ROOT.resolve("tests/system/stores/format-1.tar.xz");
        var extract = new ProcessBuilder("tar", "-xf", archive.toString());
        Installation.run(extract.directory(qm.folder().toFile()), new byte[0]).succeeded();
        qm.start();
        var context = context();
        var queue = context.createQueue(QUEUE);
        shortly(context).send(queue, "new");
        assertEquals("new", receive(context.createConsumer(queue)).getBody(String.class));
    }
}
