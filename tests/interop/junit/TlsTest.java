import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import support.Certificates;
import support.ClientTest;
import support.Waiting;

class TlsTest extends ClientTest {
    private static final String TLS12 = "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384";
    private static final String TLS13 = "TLS_AES_128_GCM_SHA256";
    private static final String[] VERSIONS = {TLS12, TLS13};

    @TempDir static Path files;
    private static Path serverKeys;
    private static SSLSocketFactory known;
    private static SSLSocketFactory anonymous;
    private static SSLSocketFactory forged;
    private static SSLSocketFactory distrustful;

    @BeforeAll
    static void makeCertificates() throws Exception {
        var issuer = new Certificates(Files.createDirectory(files.resolve("issuer")), "Root");
        var impostor = new Certificates(Files.createDirectory(files.resolve("impostor")), "Root");
        serverKeys = Files.createDirectory(files.resolve("server"));
        issuer.issue("ibmwebspheremqqm1", serverKeys);
        known = issuer.sockets(issuer.issue("orders", serverKeys));
        anonymous = issuer.sockets(null);
        forged = issuer.sockets(impostor.issue("orders", files));
        distrustful = impostor.sockets(null);
    }

    @BeforeEach
    void secureTheChannel() throws Exception {
        qm.mqsc("ALTER QMGR SSLKEYR('" + serverKeys + "')",
            "ALTER QMGR KEYRPWD('" + Certificates.PASSWORD + "')");
        alter("SSLCIPH(ANY_TLS12_OR_HIGHER) SSLCAUTH(REQUIRED)");
    }

    @Test
    void aliasesAndNamedCiphersAgreeWithJavasNames() throws Exception {
        for (String[] pair : new String[][] {
                 {"ANY_TLS12_OR_HIGHER", "*TLS12ORHIGHER"},
                 {"ANY_TLS12", "*TLS12"},
                 {"ANY_TLS12", "*ANY"},
                 {"ANY_TLS13", "*TLS13"},
                 {"ECDHE_RSA_AES_256_GCM_SHA384", TLS12},
                 {"TLS_CHACHA20_POLY1305_SHA256", "TLS_CHACHA20_POLY1305_SHA256"},
             }) {
            alter("SSLCIPH(" + pair[0] + ")");
            passMessage(secure(pair[1], known));
        }
    }

    @Test
    void plainClientsAndTheBaseClassesShareThePort() throws Exception {
        qm.mqsc("DEFINE CHANNEL(PLAIN) CHLTYPE(SVRCONN)");
        var plain = factory();
        plain.setChannel("PLAIN");
        passMessage(plain);
        var properties = baseProperties();
        properties.put(CMQC.SSL_CIPHER_SUITE_PROPERTY, TLS13);
        properties.put(CMQC.SSL_SOCKET_FACTORY_PROPERTY, known);
        var connection = new MQQueueManager(qm.name, properties);
        keep(connection::disconnect);
        assertEquals(qm.name, connection.getAttributeString(CMQC.MQCA_Q_MGR_NAME, 48).trim());
    }

    @Test
    void theEndsMustAgreeOnTls() throws Exception {
        refused(2397, factory(), "the client did not use TLS");
        alter("SSLCIPH(ANY_TLS13)");
        refused(2397, secure(TLS12, known), "uses ECDHE_RSA_AES_256_GCM_SHA384 in TLS 1.2");
        alter("SSLCIPH(' ')");
        refused(2397, secure(TLS13, known), "the channel has no SSLCIPH");
    }

    @Test
    void aCertificateIsNeededUnlessItIsOptional() throws Exception {
        for (String cipher : VERSIONS) {
            alter("SSLCAUTH(REQUIRED)");
            refused(2059, secure(cipher, anonymous), "the client showed no certificate");
            alter("SSLCAUTH(OPTIONAL)");
            passMessage(secure(cipher, anonymous));
        }
    }

    @Test
    void eachEndMustTrustTheOther() throws Exception {
        for (String cipher : VERSIONS) {
            refused(2397, secure(cipher, distrustful), "does not accept the queue manager's");
        }
        refused(2397, secure(TLS12, forged), "'CN=Root', which is not trusted");
        // In TLS 1.3 the client has finished its handshake by the time that it is refused.
        refused(2009, secure(TLS13, forged), "'CN=Root', which is not trusted");
    }

    @Test
    void eachEndMayCheckTheOthersName() throws Exception {
        var factory = secure(TLS13, known);
        alter("SSLPEER('CN=ord*,O=Acme')");
        factory.setSSLPeerName("CN=ibmwebspheremqqm1");
        passMessage(factory);
        alter("SSLPEER('CN=payments')");
        refused(2397, factory, "does not match the channel's SSLPEER('CN=payments')");
        factory.setSSLPeerName("CN=other");
        assertReason(2398, factory::createConnection);
    }

    @Test
    void aChannelHasItsOwnCertificate() throws Exception {
        alter("CERTLABL('orders')");
        for (String cipher : VERSIONS) {
            var factory = secure(cipher, known);
            factory.setSSLPeerName("CN=orders");
            passMessage(factory);
        }
    }

    @Test
    void aQueueManagerThatCannotKeepItsPromisesRefuses() throws Exception {
        qm.mqsc("ALTER QMGR SSLFIPS(YES)");
        refused(2397, secure(TLS13, known), "ALTER QMGR SSLFIPS(NO)");
        qm.mqsc("ALTER QMGR SSLFIPS(NO) KEYRPWD('guess')");
        refused(2397, secure(TLS13, known), "the password is wrong");
    }

    @Test
    void aLargeMessageReachesAReceiverAndAListener() throws Exception {
        byte[] body = new byte[4_000_000];
        new Random(1).nextBytes(body);
        for (String cipher : VERSIONS) {
            try (var context = secure(cipher, known).createContext()) {
                var queue = context.createQueue(QUEUE);
                context.createProducer().send(queue, body).send(queue, body).send(queue, "last");
                var consumer = context.createConsumer(queue);
                assertArrayEquals(body, receive(consumer).getBody(byte[].class));
                var arrivals = new LinkedBlockingQueue<Message>();
                consumer.setMessageListener(arrivals::add);
                assertArrayEquals(body, Waiting.next(arrivals).getBody(byte[].class));
                assertEquals("last", Waiting.next(arrivals).getBody(String.class));
            }
        }
    }

    @Test
    void aResetCountRenewsTheKeysOfTls13AndIsRefusedWithoutIt() throws Exception {
        var factory = secure(TLS13, known);
        factory.setSSLResetCount(32 * 1024);
        for (int conversations : new int[] {10, 0}) {
            alter("SHARECNV(" + conversations + ")");
            try (var connection = factory.createConnection()) {
                connection.start();
                var session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
                var queue = session.createQueue(QUEUE);
                var consumer = session.createConsumer(queue);
                String text = "x".repeat(50_000);
                for (int round = 0; round < 3; round++) {
                    session.createProducer(queue).send(session.createTextMessage(text));
                    assertEquals(text, ((TextMessage) receive(consumer)).getText());
                }
            }
        }
        factory.setSSLCipherSuite(TLS12);
        refused(2397, factory, "key reset count of 32768, which needs TLS 1.3");
    }

    @Test
    void aPasswordIsCheckedInsideTls() throws Exception {
        qm.attempt("right\n", "quoin", "user", "add", "-m", qm.name, "alice").succeeded();
        var factory = secure(TLS13, known);
        factory.createConnection("alice", "right").close();
        assertReason(2035, () -> factory.createConnection("alice", "wrong"));
    }

    @Test
    void aReconnectingClientOutlastsARefresh() throws Exception {
        var factory = secure(TLS13, known);
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        var context = keep(factory.createContext());
        var consumer = context.createConsumer(context.createQueue(QUEUE));
        qm.mqsc("REFRESH SECURITY TYPE(SSL)");
        qm.waitForLog("ends every TLS channel");
        qm.attempt("after\n", "amqsput", QUEUE, qm.name).succeeded();
        assertEquals("after", receive(consumer).getBody(String.class));
    }

    private void alter(String attributes) throws Exception {
        qm.mqsc("ALTER CHANNEL(" + CHANNEL + ") CHLTYPE(SVRCONN) " + attributes);
    }

    private MQConnectionFactory secure(String cipher, SSLSocketFactory sockets)
        throws JMSException {
        var factory = factory();
        factory.setSSLCipherSuite(cipher);
        factory.setSSLSocketFactory(sockets);
        return factory;
    }

    private void passMessage(MQConnectionFactory factory) throws JMSException {
        try (var context = factory.createContext()) {
            var queue = context.createQueue(QUEUE);
            context.createProducer().send(queue, "secret");
            assertEquals("secret", receive(context.createConsumer(queue)).getBody(String.class));
        }
    }

    private void refused(int reason, MQConnectionFactory factory, String logged) throws Exception {
        assertReason(reason, factory::createConnection);
        qm.waitForLog(logged);
    }
}
