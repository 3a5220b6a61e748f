import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;
import static support.Waiting.resultOf;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSContext;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.ConnectionTest;

class QuiescingTest extends ConnectionTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 10})
    void newWorkIsRefusedAndTheServerWaitsForItsApplications(int conversations) throws Exception {
        alterChannel("SHARECNV(" + conversations + ")");
        var connection = connection();
        connection.start();
        var session = connection.createSession(true, 0);
        var producer = session.createProducer(session.createQueue(QUEUE));
        producer.send(session.createTextMessage("in time"));
        var waiter = connection.createSession(false, JMSContext.AUTO_ACKNOWLEDGE);
        var consumer = waiter.createConsumer(waiter.createQueue(OTHER_QUEUE));
        var waiting = startWaiting(consumer::receive);

        qm.run("endmqm", qm.name);

        assertReason(2161, () -> resultOf(waiting));
        assertReason(2161, () -> producer.send(session.createTextMessage("too late")));
        assertReason(2161, () -> session.createConsumer(session.createQueue(QUEUE)));
        assertReason(2161, this::connection);
        session.commit();
        assertTrue(qm.run("dspmq").contains("Quiescing"));
        connection.close();
        assertEquals(0, qm.waitForExit());
        assertFalse(qm.log().contains("Lost"));
        qm.start();
        assertEquals(1, qm.depth(QUEUE));
    }

    @Test
    void anIdleConnectionIsToldThroughItsExceptionListener() throws Exception {
        var context = context();
        var exceptions = exceptionsOf(context);
        qm.run("endmqm", qm.name);
        assertEquals(2161, next(exceptions));
        context.close();
        assertEquals(0, qm.waitForExit());
    }

    @Test
    void aListenerIsToldAndItsConnectionCanStillCommit() throws Exception {
        var connection = connection();
        var exceptions = new LinkedBlockingQueue<Integer>();
        connection.setExceptionListener(failure -> exceptions.add(reasonIn(failure)));
        var listening = connection.createSession();
        listening.createConsumer(listening.createQueue(OTHER_QUEUE)).setMessageListener(m -> {});
        connection.start();
        var session = connection.createSession(JMSContext.SESSION_TRANSACTED);
        session.createProducer(session.createQueue(QUEUE)).send(session.createMessage());

        qm.run("endmqm", qm.name);

        int reason = next(exceptions);
        // The client makes both of the one flow, and passes on whichever comes first.
        assertTrue(reason == 2161 || reason == 2202, "reason " + reason);
        session.commit();
        connection.close();
        assertEquals(0, qm.waitForExit());
        assertFalse(qm.log().contains("Lost"));
    }

    @Test
    void anApplicationThatAsksNotToFailWorksOn() throws Exception {
        var factory = factory();
        factory.setFailIfQuiesce(WMQConstants.WMQ_FIQ_NO);
        var context = keep(factory.createContext());
        var consumer = consumerOf(context, QUEUE);
        var exceptions = exceptionsOf(context);
        qm.run("endmqm", qm.name);
        assertEquals(2161, next(exceptions));
        send(context, QUEUE, "still served");
        assertText("still served", receive(consumer));
    }

    @Test
    void theBaseClassesFailOnlyWhereTheyAskTo() throws Exception {
        var connection = baseConnection();
        var queue = connection.accessQueue(QUEUE, CMQC.MQOO_OUTPUT);
        qm.run("endmqm", qm.name);
        queue.put(new MQMessage());
        var options = new MQPutMessageOptions();
        options.options = CMQC.MQPMO_FAIL_IF_QUIESCING;
        assertReason(2161, () -> queue.put(new MQMessage(), options));
        connection.disconnect();
        assertEquals(0, qm.waitForExit());
    }

    @Test
    void anImmediateEndBreaksTheConnectionAndBacksOut() throws Exception {
        var context = context(JMSContext.SESSION_TRANSACTED);
        var exceptions = exceptionsOf(context);
        send(context, QUEUE, "never committed");
        var waiting = startReceiving(consumerOf(context(), OTHER_QUEUE));
        qm.run("endmqm", "-i", qm.name);
        assertEquals(0, qm.waitForExit());
        int reason = reasonIn(assertThrows(Exception.class, () -> resultOf(waiting)));
        // The client may notice the closed socket before it has passed on the answer.
        assertTrue(reason == 2162 || reason == 2009, "reason " + reason);
        assertEquals(2009, next(exceptions));
        assertReason(2009, context::commit);
        qm.start();
        assertEquals(0, qm.depth(QUEUE));
    }
}
