import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSSecurityException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import support.ClientTest;

/** The application gets the right reason code, and the log says why. */
class RefusalsTest extends ClientTest {
    private void assertRefused(int reason, String explanation, Executable call) throws Exception {
        int logged = qm.log().length();
        assertReason(reason, call);
        assertTrue(qm.log().substring(logged).lines().anyMatch(
                       line -> line.contains(" " + reason + " ") && line.contains(explanation)),
            explanation);
    }

    @Test
    void aWrongQueueManager() throws Exception {
        var factory = factory();
        factory.setQueueManager("OTHER");
        String why = "it asked for queue manager 'OTHER', and this is 'QM1'";
        assertRefused(2058, why, factory::createConnection);
        assertRefused(2058, why, () -> new MQQueueManager("OTHER", baseProperties()));
    }

    @Test
    void aWrongChannel() throws Exception {
        var factory = factory();
        factory.setChannel("ABSENT");
        var properties = baseProperties();
        properties.put(CMQC.CHANNEL_PROPERTY, "ABSENT");
        String why = "DEFINE CHANNEL('ABSENT') CHLTYPE(SVRCONN)";
        assertRefused(2540, why, factory::createConnection);
        assertRefused(2540, why, () -> new MQQueueManager(qm.name, properties));
    }

    @Test
    void aWrongQueue() throws Exception {
        var session = connection().createSession();
        var queue = session.createQueue("ABSENT");
        assertRefused(2085, "ABSENT", () -> session.createProducer(queue));
        assertThrows(InvalidDestinationException.class, () -> session.createConsumer(queue));
        assertRefused(
            2085, "ABSENT", () -> baseConnection().accessQueue("ABSENT", CMQC.MQOO_OUTPUT));
    }

    @Test
    void aWrongPassword() throws Exception {
        qm.stop();
        qm.environment.put("MQ_APP_PASSWORD", "passw0rd");
        qm.start();
        keep(factory().createConnection("app", "passw0rd"));
        var refusal =
            assertThrows(JMSSecurityException.class, () -> factory().createConnection("app", "no"));
        assertEquals(2035, reasonIn(refusal));
        assertTrue(qm.log().contains("user 'app' failed authentication: the password is wrong"));
    }

    @Test
    void whatAQueueWillNotDo() throws Exception {
        var context = context();
        var queue = context.createQueue(QUEUE);
        var producer = context.createProducer();
        var consumer = context.createConsumer(queue);
        assertReason(2010, () -> producer.send(queue, new byte[5_000_000]));
        assertReason(2459, () -> context.createConsumer(queue, "colour == 'red'").receiveNoWait());
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") GET(DISABLED) PUT(DISABLED)");
        assertRefused(2051, "PUT(ENABLED)", () -> producer.send(queue, "x"));
        assertRefused(2016, "GET(ENABLED)", consumer::receiveNoWait);
    }
}
