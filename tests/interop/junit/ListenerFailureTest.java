import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.ibm.mq.constants.CMQC;
import com.ibm.msg.client.jakarta.jms.JmsConstants;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.Consuming;

/** What an ExceptionListener is told when a listener's get fails. */
class ListenerFailureTest extends Consuming {
    private Connection connection;

    @ParameterizedTest
    @ValueSource(strings = {"", "?readAheadAllowed=1"})
    void aListenerIsToldOfInhibitedGetsAndOutwaitsThem(String options) throws Exception {
        connect(true);
        listen("queue:///" + QUEUE + options, Session.AUTO_ACKNOWLEDGE);
        for (int round = 0; round < 2; round++) {
            allowGets("DISABLED");
            assertEquals(List.of("reason 2016"), hear(1));
            put("a", "b");
            allowGets("ENABLED");
            assertEquals(List.of("a", "b", "reason 2494"), hear(3).stream().sorted().toList());
        }
    }

    @Test
    void onDefaultSettingsItOutwaitsThemUntold() throws Exception {
        connect(false);
        listen(QUEUE, Session.AUTO_ACKNOWLEDGE);
        allowGets("DISABLED");
        qm.waitForLog("A consumer's get refused with 2016");
        put("a", "b");
        connection.stop();
        allowGets("ENABLED");
        connection.start();
        assertEquals(List.of("a", "b"), hear(2));
    }

    @Test
    void aDeletedQueueEndsOnlyItsOwnListener() throws Exception {
        var doomed = baseConnection().accessQueue("DEV.APP.MODEL.QUEUE", CMQC.MQOO_OUTPUT);
        connect(true);
        var consumer = listen(doomed.getName().trim(), Session.AUTO_ACKNOWLEDGE);
        listen(QUEUE, Session.AUTO_ACKNOWLEDGE);
        doomed.close();
        assertEquals(List.of("reason 2052"), hear(1));
        put("still heard");
        assertEquals(List.of("still heard"), hear(1));
        consumer.close();
        connection.close();
        assertFalse(qm.log().contains("Ended"));
    }

    @Test
    void aListenerAtTheLimitOfItsTransactionIsToldAndLosesNothing() throws Exception {
        qm.mqsc("ALTER QMGR MAXUMSGS(2)");
        put("a", "b", "c");
        connect(true);
        listen(QUEUE, Session.CLIENT_ACKNOWLEDGE);
        assertEquals(List.of("a", "b", "reason 2024"), hear(3));
        connection.close();
        assertEquals(List.of("a", "b", "c"), contentOf(QUEUE));
    }

    private void connect(boolean tellsAll) throws JMSException {
        var factory = factory();
        if (tellsAll) {
            factory.setAsyncExceptions(JmsConstants.ASYNC_EXCEPTIONS_ALL);
        }
        connection = keep(factory.createConnection());
        connection.setExceptionListener(failure -> heard.add("reason " + reasonIn(failure)));
        connection.start();
    }

    private MessageConsumer listen(String queue, int mode) throws JMSException {
        var session = connection.createSession(mode);
        var consumer = session.createConsumer(session.createQueue(queue));
        consumer.setMessageListener(listener());
        return consumer;
    }

    private void allowGets(String setting) throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(" + setting + ")");
    }
}
