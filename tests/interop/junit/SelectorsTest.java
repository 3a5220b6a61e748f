import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatRuntimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Texts;
import support.Waiting;

class SelectorsTest extends ClientTest {
    /** Sends one message for each of the numbers 1 to 4, and gives their identifiers. */
    private static List<String> sendSamples(JMSContext context) throws JMSException {
        var identifiers = new ArrayList<String>();
        String[] colours = {"red", "grün", "<it's & more>", null};
        for (int number = 1; number <= colours.length; ++number) {
            Message message = context.createTextMessage(Integer.toString(number));
            message.setStringProperty("colour", colours[number - 1]);
            message.setByteProperty("tiny", (byte) -number);
            message.setLongProperty("large", 10_000_000_000L * number);
            message.setFloatProperty("half", number / 2f);
            message.setBooleanProperty("even", number % 2 == 0);
            message.setJMSType("type" + number);
            message.setJMSCorrelationID(
                number < 3 ? "a text of more than 24 bytes, " + number : "ID:0" + number);
            context.createProducer()
                .setDeliveryMode(
                    number == 3 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT)
                .setPriority(9 - number)
                .send(context.createQueue(QUEUE), message);
            identifiers.add(message.getJMSMessageID());
        }
        return identifiers;
    }

    @Test
    void browsersAndConsumersSeeWhatTheySelect() throws Exception {
        var context = context(JMSContext.SESSION_TRANSACTED);
        var queue = context.createQueue(QUEUE);
        List<String> identifiers = sendSamples(context);
        context.commit();
        for (Map.Entry<String, String> expected :
            List.of(entry("JMSRedelivered", ""), entry("colour = 'grün'", "2"),
                entry("colour LIKE 'gr_n' OR colour IN ('red', '<it''s & more>')", "1 2 3"),
                entry("colour IS NULL", "4"), entry("NOT colour = 'red'", "2 3"),
                entry("even AND tiny BETWEEN -3 AND -1", "2"),
                entry("large / 10000000000 = half * 2 AND half > 1", "3 4"),
                entry("tiny = '-1'", ""), entry("JMSType <> 'type1' AND JMSPriority > 5", "2 3"),
                entry("JMSDeliveryMode = 'PERSISTENT'", "3"),
                entry("JMSTimestamp > 1000000000000", "1 2 3 4"),
                entry("JMSCorrelationID = 'a text of more than 24 bytes, 2'", "2"),
                entry("JMSCorrelationID = 'ID:04' AND even", "4"),
                entry("JMSMessageID = '" + identifiers.get(2) + "'", "3"),
                entry("JMSMessageID IN ('%s', '%s')".formatted(
                          identifiers.get(0), identifiers.get(3)),
                    "1 4"),
                entry("JMSXDeliveryCount > 1", "1 2 3 4"))) {
            String selector = expected.getKey();
            try (var browser = context.createBrowser(queue, selector);
                var consumer = context.createConsumer(queue, selector)) {
                assertEquals(expected.getValue(), Texts.browse(browser), selector);
                assertEquals(expected.getValue(), Texts.drain(consumer), selector);
            }
            context.rollback();
        }
    }

    /**
     * A search removes each expired message that it comes upon, so the depth counts the messages
     * that it has not looked at.
     */
    @Test
    void anIdentifierIsFoundWithoutALookAtAnyOtherMessage() throws Exception {
        qm.run("quoin", "put", QUEUE, "stale", "--count", 100, "--expiry", 1, "--priority", 9);
        long allExpired = System.currentTimeMillis() + 1100;
        var context = context();
        var queue = context.createQueue(QUEUE);
        List<String> identifiers = sendSamples(context);
        Waiting.waitUntil("they have expired", () -> System.currentTimeMillis() > allExpired);
        var selectors = List.of("JMSMessageID = '" + identifiers.get(0) + "'",
            "JMSCorrelationID = 'a text of more than 24 bytes, 2'",
            "JMSCorrelationID = 'ID:03"
                + "00".repeat(23) + "'",
            "even AND JMSCorrelationID = 'ID:04'");
        for (int number = 1; number <= selectors.size(); ++number) {
            String selector = selectors.get(number - 1);
            assertEquals("" + number, Texts.browse(context.createBrowser(queue, selector)));
            assertEquals("" + number, Texts.drain(context.createConsumer(queue, selector)));
        }
        assertEquals(100, qm.depth(QUEUE));
        assertEquals("", Texts.drain(context.createConsumer(queue, "even")));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aReceiveWaitsForWhatItSelects() throws Exception {
        var context = context();
        var consumer =
            context.createConsumer(context.createQueue(QUEUE), "JMSDeliveryMode = 'PERSISTENT'");
        var received = Waiting.inBackground(() -> receive(consumer));
        qm.run("quoin", "put", QUEUE, "passed over", "--non-persistent");
        qm.run("quoin", "put", QUEUE, "selected", "--persistent");
        assertEquals("selected", Waiting.resultOf(received).getBody(String.class));
    }

    @Test
    void aPublicationIsFoundByItsTextThoughItsCorrelIdIsTheSubscriptions() throws Exception {
        qm.mqsc("DEFINE SUB(COPIES) TOPICSTR('dev/replies') DEST(" + QUEUE + ")");
        var context = context();
        var consumer =
            context.createConsumer(context.createQueue(QUEUE), "JMSCorrelationID = 'mine'");
        var received = Waiting.inBackground(() -> receive(consumer));
        var publisher = context();
        for (String text : List.of("another's", "mine")) {
            publisher.createProducer().setJMSCorrelationID(text).send(
                publisher.createTopic("dev/replies"), text);
        }
        assertEquals("mine", Waiting.resultOf(received).getBody(String.class));
    }

    @Test
    void receiveBodyLeavesAMessageOfTheWrongClass() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        sendSamples(context);
        var mistaken = context.createConsumer(queue, "even");
        assertThrows(MessageFormatRuntimeException.class,
            () -> mistaken.receiveBody(byte[].class, Waiting.PATIENCE_MILLISECONDS));
        assertEquals("2", context.createConsumer(queue, "even").receiveBodyNoWait(String.class));
        assertEquals("1 3 4", Texts.browse(context.createBrowser(queue)));
        assertFalse(qm.log().contains("refused"));
    }

    @Test
    void aBadSelectorIsRefusedAndExplained() throws Exception {
        var context = context();
        assertReason(
            2459, () -> context.createConsumer(context.createQueue(QUEUE), "colour == 'red'"));
        assertReason(
            2459, () -> context.createConsumer(context.createTopic("dev/a"), "colour == 'red'"));
        assertTrue(qm.log().contains("the selector is not valid at character"));
    }
}
