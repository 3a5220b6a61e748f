import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Message;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Installation;
import support.Texts;
import support.Waiting;

/** JMS at one end, and at the other a C program that is built against the installed tree. */
class CProgramsTest extends ClientTest {
    private static Path example(String name) throws Exception {
        return Installation.compile("examples/c/" + name + ".c", "examples/c/common.c");
    }

    @Test
    void aCProgramGetsTextBehindTheJmsHeaderOrBare() throws Exception {
        var context = context();
        context.createProducer().send(context.createQueue(QUEUE), "Grüße from Java");
        byte[] got = qm.attempt("", example("get"), QUEUE, qm.name).succeeded().bytes();
        int headerLength = ByteBuffer.wrap(got).getInt(8);
        String header = new String(got, 0, headerLength, UTF_8);
        assertTrue(header.startsWith("RFH ") && header.contains("<Msd>jms_text</Msd>"), header);
        assertEquals(
            "Grüße from Java\n", new String(got, headerLength, got.length - headerLength, UTF_8));

        context.createProducer().send(
            context.createQueue("queue:///" + QUEUE + "?targetClient=1"), "bare");
        assertEquals("bare\n", qm.run(example("get"), QUEUE, qm.name));
        context.close();
        assertFalse(qm.log().contains("refused") || qm.log().contains("Lost"));
    }

    @Test
    void jmsReceivesWhatACProgramPutLocallyOrOverTcp() throws Exception {
        for (var environment : List.of(qm.localEnvironment(), qm.clientEnvironment(CHANNEL))) {
            var put = Installation.command(environment, example("put"), QUEUE, qm.name);
            Installation.run(put, "Grüße\n".getBytes(UTF_8)).succeeded();
        }
        var context = context();
        assertEquals(
            "Grüße Grüße", Texts.drain(context.createConsumer(context.createQueue(QUEUE))));
    }

    @Test
    void bytesAndOtherCharacterSetsArriveWhole() throws Exception {
        byte[] bytes = {0, -1, -128, 10, 13};
        Path binary = Files.write(scratch.resolve("binary"), bytes);
        Path ebcdic = Files.write(scratch.resolve("ebcdic"), "Grüße [1]".getBytes("IBM500"));
        qm.run("quoin", "put", QUEUE, "--file", binary);
        qm.run("quoin", "put", QUEUE, "--file", ebcdic, "--ccsid", 500);
        var context = context();
        var consumer = context.createConsumer(context.createQueue(QUEUE));
        assertArrayEquals(bytes, receive(consumer).getBody(byte[].class));
        assertEquals("Grüße [1]", receive(consumer).getBody(String.class));
        context.createProducer().send(
            context.createQueue("queue:///" + QUEUE + "?targetClient=1"), bytes);
        assertArrayEquals(bytes, qm.attempt("", "quoin", "get", QUEUE, "--raw").bytes());
    }

    @Test
    void propertiesOfEveryTypePassBothWays() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        Message sent = context.createTextMessage("Grüße");
        sent.setJMSType("from-Java");
        sent.setJMSCorrelationID("order 7");
        Map<String, Object> fromJava = Map.ofEntries(Map.entry("jBoolean", true),
            Map.entry("jByte", Byte.MIN_VALUE), Map.entry("jShort", Short.MAX_VALUE),
            Map.entry("jInteger", Integer.MIN_VALUE), Map.entry("jLong", Long.MAX_VALUE),
            Map.entry("jFloat", 1.5e10f), Map.entry("jDouble", Double.NEGATIVE_INFINITY),
            Map.entry("jString", " <\"€😀\" & 'J'> "), Map.entry("jTiny", Float.MIN_VALUE),
            Map.entry("jTinier", Double.MIN_VALUE), Map.entry("jControl", "a\0b\1"));
        for (var entry : fromJava.entrySet()) {
            sent.setObjectProperty(entry.getKey(), entry.getValue());
        }
        sent.setStringProperty("jNull", null);
        context.createProducer().send(queue, sent);

        Path program = Installation.compile("tests/support/typed_properties.c");
        List<String> seenByC = qm.run(program, QUEUE, qm.name).lines().toList();
        assertEquals("Grüße", seenByC.get(0));
        for (String line : List.of("mcd.Msd 1024 jms_text", "JMSType 1024 from-Java",
                 "JMSCorrelationID 1024 order 7", "JMSDestination 1024 queue:///" + QUEUE,
                 "JMSDeliveryMode 64 2", "jBoolean 4 TRUE", "jByte 16 -128", "jShort 32 32767",
                 "jInteger 64 -2147483648", "jLong 128 9223372036854775807", "jFloat 256 1.5e+10",
                 "jDouble 512 -Infinity", "jString 1024  <\"€😀\" & 'J'> ", "jNull 2 ")) {
            assertTrue(seenByC.contains(line), line + " is not in " + seenByC);
        }

        Message got = receive(context.createConsumer(queue));
        assertEquals("Grüße", got.getBody(String.class));
        assertEquals("from-C", got.getJMSType());
        assertEquals("order 7", got.getJMSCorrelationID());
        Map<String, Object> fromC = Map.of("cBoolean", false, "cByte", (byte) -8, "cShort",
            (short) -16, "cInteger", -32, "cLong", -9_000_000_000L, "cFloat", 0.1f, "cDouble",
            -1e300, "cString", " <\"é\" & 'C'> ", "c.dotted", "x");
        for (var properties : List.of(fromC, fromJava)) {
            for (var entry : properties.entrySet()) {
                assertEquals(entry.getValue(), got.getObjectProperty(entry.getKey()));
            }
        }
        assertTrue(got.propertyExists("cNull") && got.getObjectProperty("cNull") == null);
    }

    @Test
    void jmsAnswersACProgramsRequest() throws Exception {
        Path program = example("request");
        var answered = Waiting.inBackground(
            () -> qm.attempt("ping", program, QUEUE, "DEV.APP.MODEL.QUEUE", qm.name));
        var context = context();
        Message request = receive(context.createConsumer(context.createQueue(QUEUE)));
        context.createProducer()
            .setDeliveryMode(request.getJMSDeliveryMode())
            .setJMSCorrelationID(request.getJMSMessageID())
            .send(request.getJMSReplyTo(), request.getBody(String.class) + " pong");
        assertEquals("ping pong\n", Waiting.resultOf(answered).succeeded().text());
    }

    @Test
    void theyPublishToEachOther() throws Exception {
        qm.run("quoin", "publish", "dev/kept", "early", "--retain", "--priority", 4, "-P",
            "colour=red");
        qm.run("quoin", "subscribe", "dev/+", "--durable", "C", "--register", "--new-only");
        var context = context();
        var all = context.createTopic("dev/#");
        var red = context.createConsumer(all, "colour = 'red'");
        var others = context.createConsumer(all, null, true);
        context.createProducer()
            .setProperty("colour", "red")
            .send(context.createTopic("dev/a"), "Grüße");
        qm.run("quoin", "publish", "dev/b/c", "plain");
        assertEquals("early Grüße", Texts.drain(red));
        assertEquals("topic://dev/kept", receive(others).getJMSDestination().toString());
        assertEquals("topic://dev/b/c", receive(others).getJMSDestination().toString());
        assertEquals(
            "dev/a\tGrüße\n", qm.run("quoin", "subscribe", "--durable", "C", "-w", 0, "--topics"));
    }
}
