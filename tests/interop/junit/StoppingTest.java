import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.next;
import static support.Waiting.resultOf;
import static support.Waiting.waitUntil;

import jakarta.jms.JMSContext;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import support.ConnectionTest;

/** What an administrator sees of a JMS application, and what it hears when it is stopped. */
class StoppingTest extends ConnectionTest {
    private static final String ACTIVE = "DISPLAY CONN(*) TYPE(ALL) WHERE(HSTATE EQ ACTIVE) ALL";

    /** The display of the one connection that is waiting for a message. */
    private String waitingConnection() throws Exception {
        waitUntil("a consumer", () -> qm.attempt(ACTIVE, "runmqsc", qm.name).code() == 0);
        return qm.mqsc(ACTIVE);
    }

    @Test
    void aQuiescingChannelFailsAWaitingReceiveAndRefusesNewClients() throws Exception {
        var receiving = startReceiving(consumerOf(context(), QUEUE));
        waitingConnection();
        qm.mqsc("STOP CHANNEL(" + CHANNEL + ")");
        assertReason(2202, () -> resultOf(receiving));
        assertReason(2537, this::baseConnection);
        qm.mqsc("START CHANNEL(" + CHANNEL + ")");
        send(context(), QUEUE, "again");
    }

    @Test
    void aListenerIsShownAndHearsThatItsChannelIsQuiescing() throws Exception {
        var context = context();
        var exceptions = exceptionsOf(context);
        listen(context, QUEUE);
        assertTrue(waitingConnection().contains("ASTATE(STARTED)"));
        assertTrue(qm.mqsc("DISPLAY CHSTATUS(*) ALL").contains("RPRODUCT(MQJM)"));
        qm.mqsc("STOP CHANNEL(" + CHANNEL + ")");
        assertEquals(2202, next(exceptions));
    }

    @Test
    void stoppingAListenersConnectionBreaksIt() throws Exception {
        var context = context();
        var exceptions = exceptionsOf(context);
        listen(context, QUEUE);
        var name = Pattern.compile(" CONN\\((\\w{16})\\)").matcher(waitingConnection());
        assertTrue(name.find());
        qm.mqsc("STOP CONN(" + name.group(1) + ")");
        assertEquals(2009, next(exceptions));
    }

    @Test
    void aForcedStopMakesAReconnectableClientComeBack() throws Exception {
        JMSContext context = keep(reconnecting(factory()).createContext());
        var messages = listen(context, QUEUE);
        waitingConnection();
        qm.mqsc("STOP CHANNEL(" + CHANNEL + ") MODE(FORCE) STATUS(INACTIVE)");
        qm.run("quoin", "put", QUEUE, "after");
        assertText("after", next(messages));
    }
}
