import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Installation;
import support.Waiting;

/** JMS programs at either end of `quoin flow run`. */
class FlowsTest extends ClientTest {
    /** Returns once the flow is ready. */
    private void runFrom(String source, String... steps) throws Exception {
        String text =
            "from: " + source + "\nerrors: ERRORS\nsteps:\n  - " + String.join("\n  - ", steps);
        Path file = Files.writeString(scratch.resolve("flow.yaml"), text);
        qm.mqsc(qm.run("quoin", "flow", "mqsc", file));
        Path log = scratch.resolve("flow.log");
        Process flow =
            Installation.command(qm.localEnvironment(), "quoin", "flow", "run", file, "-m", qm.name)
                .redirectError(log.toFile())
                .start();
        keep(flow::destroyForcibly);
        Waiting.waitUntil("the flow", () -> {
            assertTrue(flow.isAlive(), Files.readString(log));
            return Files.readString(log).contains("Ready");
        });
    }

    private void run(String... steps) throws Exception {
        runFrom("{queue: IN}", steps);
    }

    private static Message next(JMSContext context, String queue) {
        try (var consumer = context.createConsumer(context.createQueue(queue))) {
            return receive(consumer);
        }
    }

    @Test
    void headersAndPropertiesPassThroughATransformation() throws Exception {
        run("set: {property: {Total: {type: double, value: '${json:/total}'}}}",
            "body: {text: '${property:JMSType} for ${json:/town}'}", "put: OUT");
        var context = context();
        Message sent = context.createTextMessage("{\"town\": \"Zürich\", \"total\": 1.5}");
        context.createProducer()
            .setJMSType("order")
            .setJMSCorrelationID("basket 17")
            .setJMSReplyTo(context.createQueue(QUEUE))
            .setPriority(7)
            .setProperty("Note", "<tea & cake>")
            .setProperty("Count", 5_000_000_000L)
            .setProperty("Urgent", true)
            .send(context.createQueue("IN"), sent);
        var got = (TextMessage) next(context, "OUT");
        assertEquals("order for Zürich", got.getText());
        assertEquals(sent.getJMSMessageID(), got.getJMSMessageID());
        assertEquals("order", got.getJMSType());
        assertEquals("basket 17", got.getJMSCorrelationID());
        assertTrue(((Queue) got.getJMSReplyTo()).getQueueName().endsWith("/" + QUEUE));
        assertEquals("queue:///OUT", ((Queue) got.getJMSDestination()).getQueueName());
        assertEquals(7, got.getJMSPriority());
        assertEquals(DeliveryMode.PERSISTENT, got.getJMSDeliveryMode());
        assertEquals("<tea & cake>", got.getObjectProperty("Note"));
        assertEquals(5_000_000_000L, got.getObjectProperty("Count"));
        assertEquals(true, got.getObjectProperty("Urgent"));
        assertEquals(1.5, got.getObjectProperty("Total"));
    }

    @Test
    void bytesStayBytesAndATransformedMapBecomesText() throws Exception {
        run("put: SAME", "body: {text: '${xpath:/*}'}", "put: MADE");
        var context = context();
        byte[] latin =
            "<?xml version='1.0' encoding='ISO-8859-1'?><a>Grüße</a>".getBytes("ISO-8859-1");
        context.createProducer().send(context.createQueue("IN"), latin);
        assertArrayEquals(latin, ((BytesMessage) next(context, "SAME")).getBody(byte[].class));
        assertArrayEquals("Grüße".getBytes(UTF_8),
            ((BytesMessage) next(context, "MADE")).getBody(byte[].class));

        MapMessage map = context.createMapMessage();
        map.setInt("count", 17);
        context.createProducer().send(context.createQueue("IN"), map);
        assertEquals(17, ((MapMessage) next(context, "SAME")).getObject("count"));
        assertEquals("17", ((TextMessage) next(context, "MADE")).getText());
    }

    @Test
    void theJmsHeaderIsAddedOrRemoved() throws Exception {
        run("put: {queue: WITH, jms: true}", "put: {queue: WITHOUT, jms: false}");
        var context = context();
        qm.run("quoin", "put", "IN", "from MQ");
        var plain = (TextMessage) next(context, "WITH");
        assertEquals("from MQ", plain.getText());
        assertEquals("queue:///WITH", ((Queue) plain.getJMSDestination()).getQueueName());
        next(context, "WITHOUT");

        context.createProducer()
            .setProperty("Region", "EU")
            .send(context.createQueue("IN"), "from JMS");
        assertEquals("EU", next(context, "WITH").getStringProperty("Region"));
        Message bare = next(context, "WITHOUT");
        assertEquals("from JMS", bare.getBody(String.class));
        assertFalse(bare.propertyExists("Region"));
        assertEquals(null, bare.getJMSDestination());
    }

    @Test
    void aJmsCallerIsAnsweredByAJmsBackEnd() throws Exception {
        run("request: {queue: LEDGER, replies: REPLIES, state: STATE, timeout: 10min}",
            "route: [{when: {property: Own}, steps: [{reply: {correlate: correlation_id}}]},"
                + " {steps: [reply]}]");
        var context = context();
        Queue back = context.createTemporaryQueue();
        // Each side may follow either convention.
        for (int round = 0; round < 4; ++round) {
            boolean callerHasOwnId = round % 2 == 1;
            Message question = context.createTextMessage("question " + round);
            context.createProducer()
                .setJMSReplyTo(back)
                .setJMSCorrelationID("a correlation identifier of more than 24 bytes")
                .send(context.createQueue("IN"), question);

            Message request = next(context, "LEDGER");
            assertEquals("question " + round, request.getBody(String.class));
            Message reply = context.createTextMessage("answer " + round);
            reply.setJMSCorrelationID(
                round < 2 ? request.getJMSMessageID() : request.getJMSCorrelationID());
            if (callerHasOwnId) {
                reply.setBooleanProperty("Own", true);
            }
            context.createProducer().send(request.getJMSReplyTo(), reply);

            String id =
                callerHasOwnId ? question.getJMSCorrelationID() : question.getJMSMessageID();
            try (var consumer = context.createConsumer(back, "JMSCorrelationID = '" + id + "'")) {
                Message answer = receive(consumer);
                assertEquals("answer " + round, answer.getBody(String.class));
                assertEquals(id, answer.getJMSCorrelationID());
                assertEquals(null, answer.getJMSReplyTo());
            }
        }
        assertEquals(0, qm.depth("ERRORS"));
    }

    @Test
    void aPublicationIsHeardAndPublishedAgain() throws Exception {
        runFrom("{topic: 'prices/#', queue: IN}", "publish: 'offers/${property:Item}'");
        var context = context();
        var consumer = context.createConsumer(context.createTopic("offers/#"), "Item = 'tea'");
        for (String item : new String[] {"cake", "tea"}) {
            context.createProducer()
                .setProperty("Item", item)
                .send(context.createTopic("prices/today"), item + " at 3");
        }
        Message offer = receive(consumer);
        assertEquals("tea at 3", offer.getBody(String.class));
        assertEquals("topic://offers/tea", ((Topic) offer.getJMSDestination()).getTopicName());
    }

    @Test
    void aFailedMessageIsStillAJmsMessage() throws Exception {
        run("parse: json", "put: OUT");
        var context = context();
        context.createProducer().setProperty("Region", "EU").send(context.createQueue("IN"), "{");
        var failed = (TextMessage) next(context, "ERRORS");
        assertEquals("{", failed.getText());
        assertEquals("EU", failed.getStringProperty("Region"));
        assertEquals("parse at line 4", failed.getStringProperty("FlowStep"));
    }
}
