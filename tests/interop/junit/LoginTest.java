import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import support.Certificates;
import support.ClientTest;
import support.Waiting;

class LoginTest extends ClientTest {
    private static final String PASSWORD = "s3cret-Pw";

    @BeforeEach
    void requirePasswords() throws Exception {
        addUser("alice", PASSWORD);
        setRules("CHCKCLNT(REQUIRED) FAILDLAY(0)");
    }

    private void addUser(String user, String password) throws Exception {
        qm.attempt(password, "quoin", "user", "add", user).succeeded();
    }

    private void setRules(String attributes) throws Exception {
        qm.mqsc("ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) " + attributes,
            "REFRESH SECURITY TYPE(CONNAUTH)");
    }

    /** The user that the queue manager says the connection's messages come from. */
    private static String userOf(Connection connection) throws JMSException {
        connection.start();
        try (var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE)) {
            var queue = session.createTemporaryQueue();
            session.createProducer(queue).send(session.createMessage());
            return receive(session.createConsumer(queue)).getStringProperty("JMSXUserID").trim();
        }
    }

    private String logIn(MQConnectionFactory factory, String user, String password)
        throws JMSException {
        return userOf(keep(factory.createConnection(user, password)));
    }

    private void assertOnlyTheRightPasswordGetsIn(MQConnectionFactory factory) throws Exception {
        assertEquals("alice", logIn(factory, "alice", PASSWORD));
        // The first connection stays open, and must lend these nothing.
        assertReason(2035, () -> logIn(factory, "alice", "hunter2"));
        assertReason(2035, () -> logIn(factory, "eve", PASSWORD));
        assertReason(2035, () -> logIn(factory, "alice", ""));
        assertReason(2035, factory::createConnection);
        String log = qm.log();
        assertTrue(log.contains("'alice' failed authentication: the password is wrong"));
        assertTrue(log.contains("'eve' failed authentication: the users file has no such user"));
        assertTrue(log.contains("CHCKCLNT(REQUIRED) requires them"));
        assertFalse(log.contains("hunter2") || log.contains(PASSWORD));
    }

    @Test
    void onDefaultSettings() throws Exception {
        assertOnlyTheRightPasswordGetsIn(factory());
    }

    @Test
    void inCompatibilityMode() throws Exception {
        var factory = factory();
        factory.setBooleanProperty(WMQConstants.USER_AUTHENTICATION_MQCSP, false);
        assertOnlyTheRightPasswordGetsIn(factory);
        addUser("Someone.Far.Away", "Grüße");
        assertEquals("Someone.Far.", logIn(factory, "Someone.Far.Away", "Grüße"));
    }

    @Test
    void overTlsInBothModes() throws Exception {
        var keys = Files.createDirectory(scratch.resolve("keys"));
        var issuer = new Certificates(scratch, "Root");
        issuer.issue("ibmwebspheremqqm1", keys);
        qm.mqsc("ALTER QMGR SSLKEYR('" + keys + "') KEYRPWD('" + Certificates.PASSWORD + "')",
            "ALTER CHANNEL(" + CHANNEL + ") CHLTYPE(SVRCONN) SSLCIPH(ANY) SSLCAUTH(OPTIONAL)");
        var factory = factory();
        factory.setSSLCipherSuite("*TLS12ORHIGHER");
        factory.setSSLSocketFactory(issuer.sockets(null));
        assertOnlyTheRightPasswordGetsIn(factory);
        factory.setBooleanProperty(WMQConstants.USER_AUTHENTICATION_MQCSP, false);
        assertOnlyTheRightPasswordGetsIn(factory);
    }

    @Test
    void onASocketThatIsNotShared() throws Exception {
        qm.mqsc("ALTER CHANNEL(" + CHANNEL + ") CHLTYPE(SVRCONN) SHARECNV(0)");
        assertEquals("alice", logIn(factory(), "alice", PASSWORD));
        assertReason(2035, () -> logIn(factory(), "alice", "hunter2"));
    }

    @Test
    void withTheBaseClasses() throws Exception {
        var properties = baseProperties();
        properties.put(CMQC.USER_ID_PROPERTY, "alice");
        properties.put(CMQC.PASSWORD_PROPERTY, "hunter2");
        assertReason(2035, () -> new MQQueueManager(qm.name, properties));
        properties.put(CMQC.PASSWORD_PROPERTY, PASSWORD);
        var connection = new MQQueueManager(qm.name, properties);
        keep(connection::disconnect);
        var message = new MQMessage();
        connection.put(QUEUE, message);
        assertEquals("alice", message.userId.trim());
    }

    @Test
    void namesAndPasswordsOfAnyLengthInLatin1() throws Exception {
        for (String password : new String[] {"x", "Grüße, señor", "p".repeat(256)}) {
            String user = "Someone." + password.length() + "@example.org";
            addUser(user, password);
            assertEquals(user.substring(0, 12), logIn(factory(), user, password));
            assertReason(2035, () -> logIn(factory(), user, password + "x"));
        }
    }

    @Test
    void eachUsersSessionsShareASocketAndLogInAgainAfterItDrops() throws Exception {
        addUser("bob", "bob's own");
        var relay = newRelay();
        var factory = factory();
        factory.setConnectionNameList("%s(%d)".formatted(qm.host, relay.port()));
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        var alice = keep(factory.createConnection("alice", PASSWORD));
        var bob = keep(factory.createConnection("bob", "bob's own"));
        assertEquals("alice", userOf(alice));
        assertEquals("bob", userOf(bob));
        assertEquals(2, relay.accepted());
        relay.dropSockets();
        Waiting.waitUntil("both to come back", () -> relay.accepted() >= 4);
        assertEquals("alice", userOf(alice));
        assertEquals("bob", userOf(bob));
    }

    @Test
    void aPoolLogsInAllAtOnce() throws Exception {
        var factory = factory();
        var logins = new ArrayList<Future<String>>();
        for (int count = 0; count < 25; ++count) {
            logins.add(Waiting.inBackground(() -> logIn(factory, "alice", PASSWORD)));
        }
        for (Future<String> login : logins) {
            assertEquals("alice", Waiting.resultOf(login));
        }
    }

    @Test
    void aDelayMayOutlastTheTimeAllowedForConnecting() throws Exception {
        setRules("FAILDLAY(12)");
        long start = System.nanoTime();
        assertReason(2035, () -> logIn(factory(), "alice", "hunter2"));
        assertTrue(System.nanoTime() - start >= 12_000_000_000L);
    }

    @Test
    void aPasswordThatIsNotLookedAtProvesNothing() throws Exception {
        setRules("CHCKCLNT(NONE)");
        assertEquals("app", logIn(factory(), "alice", "hunter2"));
    }

    @Test
    void anOptionalPasswordIsStillChecked() throws Exception {
        setRules("CHCKCLNT(OPTIONAL)");
        assertEquals("app", userOf(connection()));
        assertReason(2035, () -> logIn(factory(), "alice", "hunter2"));
    }
}
