import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static support.Waiting.waitUntil;

import com.ibm.mq.MQMessage;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.headers.MQDLH;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.Consuming;

/** Transactions, acknowledgements, redelivery and poison messages. */
class AcknowledgingTest extends Consuming {
    private static final String DEAD_LETTERS = "DEV.DEAD.LETTER.QUEUE";

    private Connection connection;
    private Session session;
    private MessageConsumer consumer;

    @Test
    void aTransactionCoversItsSendsAndItsReceives() throws Exception {
        put("a", "b");
        open(SESSION_TRANSACTED);
        var producer = session.createProducer(session.createQueue(OTHER_QUEUE));
        assertNext("a", "b");
        producer.send(session.createTextMessage("dropped"));
        session.rollback();

        assertNext("a #2");
        producer.send(session.createTextMessage("kept"));
        assertEquals(List.of(), contentOf(OTHER_QUEUE));
        session.commit();
        assertEquals(List.of("kept"), contentOf(OTHER_QUEUE));
        assertEquals(List.of("b"), contentOf(QUEUE));
    }

    @Test
    void anAcknowledgementCoversAllBeforeItAndRecoverRepeatsTheRest() throws Exception {
        put("a", "b", "c", "d", "e");
        open(CLIENT_ACKNOWLEDGE);
        Message first = receive(consumer);
        assertNext("b");
        first.acknowledge();
        assertNext("c", "d");
        session.recover();
        assertNext("c #2", "d #2", "e");
    }

    @ParameterizedTest
    @ValueSource(ints = {SESSION_TRANSACTED, CLIENT_ACKNOWLEDGE})
    void closingASessionReturnsWhatWasNotConfirmed(int mode) throws Exception {
        put(QUEUE, NOT_PERSISTENT, List.of("a", "b"));
        open(mode);
        assertNext("a");
        session.close();
        open(mode);
        assertNext("a #2", "b");
    }

    @ParameterizedTest
    @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE})
    void theAutomaticModesConfirmWhatWasReceived(int mode) throws Exception {
        put("a", "b", "c");
        open(mode);
        assertNext("a", "b");
        connection.close();
        qm.kill();
        qm.start();
        assertEquals(List.of("c"), contentOf(QUEUE));
    }

    @ParameterizedTest
    @ValueSource(ints = {AUTO_ACKNOWLEDGE, DUPS_OK_ACKNOWLEDGE})
    void aListenerThatThrowsIsGivenItsMessageAgain(int mode) throws Exception {
        put("a", "b");
        open(mode);
        consumer.setMessageListener(message -> {
            listener().onMessage(message);
            if (List.copyOf(heard).equals(List.of("a"))) {
                throw new IllegalStateException("not yet");
            }
        });
        waitUntil("three deliveries", () -> heard.size() >= 3);
        connection.close();
        assertEquals(List.of("a", "a #2", "b"), List.copyOf(heard));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aListenerCanRecoverAndAcknowledge() throws Exception {
        put("a", "b", "c");
        open(CLIENT_ACKNOWLEDGE);
        consumer.setMessageListener(listener(message -> {
            switch (describe(message)) {
                case "b" -> session.recover();
                case "b #2" -> message.acknowledge();
                default -> {
                }
            }
        }));
        assertEquals(List.of("a", "b", "a #2", "b #2", "c"), hear(5));
        connection.close();
        assertEquals(List.of("c"), contentOf(QUEUE));
    }

    @Test
    void countsSurviveADroppedSocketARestartAndAKill() throws Exception {
        put("a");
        var relay = newRelay();
        var factory = factory();
        factory.setPort(relay.port());
        open(keep(factory.createConnection()), SESSION_TRANSACTED);
        assertNext("a");
        relay.dropSockets();
        assertThrows(JMSException.class, session::commit);

        open(SESSION_TRANSACTED);
        assertNext("a #2");
        connection.close();
        qm.stop();
        qm.start();

        open(SESSION_TRANSACTED);
        assertNext("a #3");
        session.rollback();
        qm.kill();
        qm.start();

        open(SESSION_TRANSACTED);
        assertNext("a #4");
    }

    @Test
    void aReceiveMovesAPoisonMessageToTheBackoutQueue() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") BOTHRESH(2) BOQNAME(" + OTHER_QUEUE + ")");
        put("poison");
        open(SESSION_TRANSACTED);
        for (String delivery : List.of("poison", "poison #2")) {
            assertNext(delivery);
            session.rollback();
        }
        assertNull(consumer.receiveNoWait());
        session.commit();
        assertEquals(List.of(), contentOf(QUEUE));
        assertEquals(List.of("poison"), contentOf(OTHER_QUEUE));
    }

    @Test
    void aListenerGetsPastAPoisonMessageThroughAnAlias() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") BOTHRESH(2) BOQNAME(" + OTHER_QUEUE + ")",
            "DEFINE QALIAS(ALIAS) TARGET(" + QUEUE + ")");
        put("poison", "good");
        open(SESSION_TRANSACTED);
        rollBackPoison(session.createConsumer(session.createQueue("ALIAS")));
        assertEquals(List.of("poison", "poison #2", "good"), hear(3));
        assertEquals(List.of("poison"), contentOf(OTHER_QUEUE));
    }

    @ParameterizedTest
    @CsvSource({"'', 2362", "ABSENT, 2085"})
    void withNoBackoutQueueAPoisonMessageIsADeadLetter(String backoutQueue, int reason)
        throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") BOTHRESH(1) BOQNAME('" + backoutQueue + "')");
        put("poison", "good");
        open(SESSION_TRANSACTED);
        rollBackPoison(consumer);
        assertEquals(List.of("poison", "good"), hear(2));

        var letter = new MQMessage();
        baseConnection().accessQueue(DEAD_LETTERS, CMQC.MQOO_INPUT_SHARED).get(letter);
        assertEquals(CMQC.MQFMT_DEAD_LETTER_HEADER, letter.format);
        assertEquals(reason, new MQDLH(letter).getReason());
        assertEquals("poison", letter.readStringOfByteLength(letter.getDataLength()));
    }

    @Test
    void aPoisonMessageWithNowhereToGoIsKept() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") BOTHRESH(1)", "ALTER QMGR DEADQ(' ')");
        put("poison");
        open(SESSION_TRANSACTED);
        assertNext("poison");
        session.rollback();
        assertThrows(JMSException.class, consumer::receiveNoWait);
        connection.close();
        assertEquals(List.of("poison"), contentOf(QUEUE));
    }

    private void rollBackPoison(MessageConsumer source) throws JMSException {
        source.setMessageListener(listener(message -> {
            if (describe(message).startsWith("poison")) {
                session.rollback();
            } else {
                session.commit();
            }
        }));
    }

    private void open(int mode) throws JMSException {
        open(connection(), mode);
    }

    private void open(Connection made, int mode) throws JMSException {
        connection = made;
        session = connection.createSession(mode);
        consumer = session.createConsumer(session.createQueue(QUEUE));
        connection.start();
    }

    private void assertNext(String... deliveries) throws JMSException {
        for (String delivery : deliveries) {
            assertEquals(delivery, describe(receive(consumer)));
        }
    }
}
