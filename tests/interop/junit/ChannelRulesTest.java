import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import support.ClientTest;

class ChannelRulesTest extends ClientTest {
    private static final String RULE = "SET CHLAUTH(" + CHANNEL + ") ACTION(REPLACE) ";

    private String userOf(Connection connection) throws JMSException {
        keep(connection).start();
        try (var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE)) {
            var queue = session.createQueue(QUEUE);
            session.createProducer(queue).send(session.createMessage());
            return receive(session.createConsumer(queue)).getStringProperty("JMSXUserID").trim();
        }
    }

    private void followTheAdviceOf(String message) throws Exception {
        var advice = Pattern.compile(message + ".*: (SET CHLAUTH.*)").matcher(qm.log());
        assertTrue(advice.find());
        qm.mqsc(advice.group(1));
    }

    @Test
    void usersAreMappedAndBlocked() throws Exception {
        var factory = factory();
        qm.attempt("secret", "quoin", "user", "add", "alice").succeeded();
        qm.mqsc(RULE + "TYPE(ADDRESSMAP) ADDRESS('127.*') USERSRC(NOACCESS)",
            RULE + "TYPE(USERMAP) CLNTUSER('alice') MCAUSER('mqm')");

        var refusal = assertThrows(JMSSecurityException.class, factory::createConnection);
        assertEquals(2035, reasonIn(refusal));
        followTheAdviceOf("AMQ9777E");
        assertEquals("app", userOf(factory.createConnection()));

        assertReason(2035, () -> factory.createConnection("alice", "secret"));
        followTheAdviceOf("AMQ9776E");
        assertEquals("mqm", userOf(factory.createConnection("alice", "secret")));
    }

    @Test
    void aBlockedAddressIsHungUpOn() throws Exception {
        var factory = factory();
        qm.mqsc("SET CHLAUTH(*) TYPE(BLOCKADDR) ADDRLIST('127.*')");
        assertThrows(JMSException.class, factory::createConnection);
        followTheAdviceOf("AMQ9782E");
        assertEquals("app", userOf(factory.createConnection()));
    }
}
