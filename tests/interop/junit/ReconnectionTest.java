import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;
import static support.Waiting.resultOf;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.util.UUID;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import support.ConnectionTest;
import support.QueueManager;
import support.Relay;
import support.Waiting;

class ReconnectionTest extends ConnectionTest {
    private static final String THIRD_QUEUE = "DEV.QUEUE.3";

    @ParameterizedTest
    @CsvSource({"kill, 10", "kill, 1", "signal, 10", "drop, 10", "strand, 10", "strand, 1",
        "-w, 10", "-w, 1", "-i, 10", "-p, 10"})
    void
    everythingCarriesOn(String mishap, int conversations) throws Exception {
        alterChannel("SHARECNV(" + conversations + ")");
        var relay = newRelay();
        var context = keep(reconnecting(through(relay)).createContext());
        context.setClientID(UUID.randomUUID().toString());
        var exceptions = exceptionsOf(context);
        var topic = context.createTopic("dev/prices");
        var temporary = context.createTemporaryQueue();
        var fromQueue = consumerOf(context, QUEUE);
        var fromTemporary = context.createConsumer(temporary);
        var durable = context.createDurableConsumer(topic, "durable");
        var passing = context.createConsumer(topic);
        var heard = listen(context, OTHER_QUEUE);
        send(context, QUEUE, "before");
        context.createProducer().send(topic, "old");
        assertText("old", receive(passing));

        suffer(mishap, relay);

        // A receive is repeated unseen, so once it has returned no send can be interrupted.
        assertText("before", receive(fromQueue));
        send(context, OTHER_QUEUE, "to the listener");
        context.createProducer().send(temporary, "temporary").send(topic, "new");
        assertText("to the listener", next(heard));
        assertText("temporary", receive(fromTemporary));
        assertText("old", receive(durable));
        assertText("new", receive(durable));
        assertText("new", receive(passing));
        assertNull(passing.receiveNoWait());
        assertNull(fromQueue.receiveNoWait());
        assertNull(exceptions.poll());
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill", "-w"})
    void aWaitingReceiveGoesOnWaiting(String mishap) throws Exception {
        var relay = newRelay();
        var waiting =
            startReceiving(consumerOf(keep(reconnecting(through(relay)).createContext()), QUEUE));
        suffer(mishap, relay);
        qm.run("quoin", "put", QUEUE, "worth the wait");
        assertText("worth the wait", resultOf(waiting));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kill", "strand", "-i"})
    void anOpenTransactionIsReportedAsRolledBack(String mishap) throws Exception {
        var relay = newRelay();
        var context = transactionThatMoves("order", reconnecting(through(relay)));
        var idle =
            consumerOf(keep(context.createContext(JMSContext.AUTO_ACKNOWLEDGE)), THIRD_QUEUE);

        suffer(mishap, relay);

        assertNull(idle.receiveNoWait());
        assertEquals(2003,
            reasonIn(assertThrows(TransactionRolledBackRuntimeException.class, context::commit)));
        assertEquals(0, qm.depth(OTHER_QUEUE));
        assertText("order", receive(consumerOf(context, QUEUE)));
        send(context, OTHER_QUEUE, "again");
        context.commit();
        assertEquals(0, qm.depth(QUEUE));
        assertEquals(1, qm.depth(OTHER_QUEUE));
    }

    @Test
    void quiescingLetsATransactionCommitBeforeItsClientIsSentAway() throws Exception {
        var context = transactionThatMoves("order", reconnecting(factory()));
        var bystander = keep(reconnecting(through(newRelay())).createContext());
        consumerOf(bystander, THIRD_QUEUE);
        qm.run("endmqm", "-r", qm.name);
        qm.waitForLog("Told channel");
        // After a commit the client asks about its asynchronous puts, which may have to wait.
        var commit = Waiting.inBackground(Executors.callable(context::commit));
        assertEquals(0, qm.waitForExit());
        qm.start();
        resultOf(commit);
        assertText("moved", receive(consumerOf(bystander, OTHER_QUEUE)));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotSaidToHaveFailed() throws Exception {
        var relay = newRelay();
        var context = transactionThatMoves("order", reconnecting(through(relay)));
        relay.allow(0);
        var commit = Waiting.inBackground(() -> assertThrows(Exception.class, context::commit));
        Waiting.waitUntil(
            "the commit", () -> qm.run("quoin", "browse", OTHER_QUEUE).contains("moved"));
        relay.dropSockets();
        relay.allow(Long.MAX_VALUE);
        assertEquals(2549, reasonIn(resultOf(commit)));
    }

    @Test
    void anExclusiveReaderIsNotLockedOutByItsEarlierSelf() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") NOSHARE");
        var relay = newRelay();
        var consumer = consumerOf(keep(reconnecting(through(relay)).createContext()), QUEUE);
        var neighbour = keep(reconnecting(factory()).createContext());
        send(neighbour, QUEUE, "mine");
        assertReason(2042, () -> consumerOf(neighbour, QUEUE));
        suffer("strand", relay);
        assertText("mine", receive(consumer));
        assertTrue(qm.log().contains("has reconnected"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-w", "-i", "-p"})
    void endmqmAloneDoesNotInviteReconnection(String manner) throws Exception {
        var relay = newRelay();
        var context = keep(reconnecting(through(relay)).createContext());
        var exceptions = exceptionsOf(context);
        listen(context, OTHER_QUEUE);
        var consumer = consumerOf(context, QUEUE);
        int sockets = relay.accepted();
        qm.run("endmqm", manner, qm.name);
        assertEquals(0, qm.waitForExit());
        assertTrue(qm.log().contains("not to reconnect"));
        qm.start();
        assertEquals(2009, next(exceptions));
        assertReason(2009, consumer::receiveNoWait);
        assertEquals(sockets, relay.accepted());
    }

    @Test
    void aWaitingReceiveThatIsNotToReconnectFails() throws Exception {
        var waiting =
            startReceiving(consumerOf(keep(reconnecting(factory()).createContext()), QUEUE));
        qm.run("endmqm", "-w", qm.name);
        assertEquals(0, qm.waitForExit());
        int reason = reasonIn(assertThrows(Exception.class, () -> resultOf(waiting)));
        // The client may act on its dismissal before it has passed on the answer.
        assertTrue(reason == 2203 || reason == 2009, "reason " + reason);
    }

    @Test
    void aClientThatDidNotAskIsNeverReconnected() throws Exception {
        var context = context();
        var exceptions = exceptionsOf(context);
        var consumer = consumerOf(context, QUEUE);
        end("-i");
        qm.start();
        assertEquals(2009, next(exceptions));
        assertReason(2009, consumer::receiveNoWait);
    }

    @Test
    void aNameListLeadsToAnotherQueueManager() throws Exception {
        var spare = newQueueManager("QM2");
        var factory = reconnecting(listing(spare));
        factory.setQueueManager("*");
        var heard = listen(keep(factory.createContext()), QUEUE);
        spare.run("quoin", "put", QUEUE, "from the spare");
        qm.run("endmqm", "-w", "-r", qm.name);
        assertEquals(0, qm.waitForExit());
        assertText("from the spare", next(heard));
    }

    @Test
    void aClientThatInsistsOnItsQueueManagerRefusesANamesake() throws Exception {
        var namesake = newQueueManager(qm.name);
        // A queue manager's identifier has its name, and the second in which it was made.
        Thread.sleep(1000);
        var factory = reconnecting(listing(namesake));
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT_Q_MGR);
        var context = keep(factory.createContext());
        var exceptions = exceptionsOf(context);
        var consumer = consumerOf(context, QUEUE);
        qm.kill();
        assertEquals(2546, next(exceptions));
        assertThrows(Exception.class, consumer::receiveNoWait);
        assertFalse(namesake.log().contains("Ended"));
    }

    @Test
    void closingCommitsNothingThatAnXaSessionDidAfterReconnecting() throws Exception {
        var factory = aim(new MQXAConnectionFactory());
        reconnecting(factory);
        var connection = keep(factory.createXAConnection());
        var session = connection.createXASession();
        var consumer = session.createConsumer(session.createQueue(QUEUE));
        var producer = session.createProducer(session.createQueue(OTHER_QUEUE));
        connection.start();
        qm.kill();
        qm.start();
        send(context(), QUEUE, "order");
        receive(consumer);
        producer.send(session.createTextMessage("invoice"));

        // The client fails its own xa_close, and disconnects all the same.
        assertThrows(JMSException.class, connection::close);
        qm.waitForLog("do not let an XA connection reconnect");
        assertEquals(1, qm.depth(QUEUE));
        assertEquals(0, qm.depth(OTHER_QUEUE));
    }

    @ParameterizedTest
    @ValueSource(ints = {JMSContext.AUTO_ACKNOWLEDGE, JMSContext.DUPS_OK_ACKNOWLEDGE})
    void closingKeepsWhatAReconnectableSessionHasAcknowledged(int mode) throws Exception {
        send(context(), QUEUE, "received");
        send(context(), OTHER_QUEUE, "heard");
        var context = keep(reconnecting(factory()).createContext(mode));
        receive(consumerOf(context, QUEUE));
        next(listen(context, OTHER_QUEUE));
        context.close();
        assertEquals(0, qm.depth(QUEUE) + qm.depth(OTHER_QUEUE));
    }

    @Test
    void theBaseClassesCommitByDisconnectingThoughReconnectable() throws Exception {
        var properties = baseProperties();
        properties.put(CMQC.CONNECT_OPTIONS_PROPERTY, CMQC.MQCNO_RECONNECT);
        var connection = new MQQueueManager(qm.name, properties);
        var options = new MQPutMessageOptions();
        options.options = CMQC.MQPMO_SYNCPOINT;
        connection.accessQueue(QUEUE, CMQC.MQOO_OUTPUT).put(new MQMessage(), options);
        connection.disconnect();
        assertEquals(1, qm.depth(QUEUE));
    }

    private MQConnectionFactory listing(QueueManager second) throws Exception {
        second.start();
        var factory = factory();
        factory.setConnectionNameList(
            "%s(%d),%s(%d)".formatted(qm.host, qm.port(), second.host, second.port()));
        return factory;
    }

    private JMSContext transactionThatMoves(String text, MQConnectionFactory factory)
        throws Exception {
        var context = keep(factory.createContext(JMSContext.SESSION_TRANSACTED));
        send(context, QUEUE, text);
        context.commit();
        assertText(text, receive(consumerOf(context, QUEUE)));
        send(context, OTHER_QUEUE, "moved");
        return context;
    }

    /** A mishap that starts with a dash is a flag for `endmqm -r`. */
    private void suffer(String mishap, Relay relay) throws Exception {
        int sockets = relay.accepted();
        switch (mishap) {
            case "drop" -> relay.dropSockets();
            case "strand" -> relay.dropClientsOnly();
            default -> {
                end(mishap);
                qm.start();
            }
        }
        // A call that meets the broken socket would delay the client by five seconds.
        Waiting.waitUntil("the client to notice", () -> relay.accepted() > sockets);
    }

    private void end(String manner) throws Exception {
        switch (manner) {
            case "kill" -> qm.kill();
            case "signal" -> qm.stop();
            default -> {
                qm.run("endmqm", manner, "-r", qm.name);
                assertEquals(0, qm.waitForExit());
            }
        }
    }
}
