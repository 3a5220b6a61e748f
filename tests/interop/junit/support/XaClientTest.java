package support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.util.Arrays;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.function.Executable;

/** For tests that play the transaction manager. */
public abstract class XaClientTest extends ClientTest {
    public record Name(int format, String global, String qualifier) implements Xid {
        static Name of(Xid xid) {
            return new Name(xid.getFormatId(), new String(xid.getGlobalTransactionId(), UTF_8),
                new String(xid.getBranchQualifier(), UTF_8));
        }

        @Override
        public int getFormatId() {
            return format;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return global.getBytes(UTF_8);
        }

        @Override
        public byte[] getBranchQualifier() {
            return qualifier.getBytes(UTF_8);
        }
    }

    protected interface Work {
        void run() throws Exception;
    }

    /** A started connection with one session. */
    protected final class Party {
        public final XAConnection connection;
        public final XASession session;
        public final XAResource xa;

        public Party() throws JMSException {
            this(qm.port());
        }

        public Party(int port) throws JMSException {
            var factory = aim(new MQXAConnectionFactory());
            factory.setPort(port);
            connection = keep(factory.createXAConnection());
            session = connection.createXASession();
            xa = session.getXAResource();
            connection.start();
        }

        public void send(String queue, String text) throws JMSException {
            try (var producer = session.createProducer(session.createQueue(queue))) {
                producer.send(session.createTextMessage(text));
            }
        }

        public Message take(String queue) throws JMSException {
            try (var consumer = session.createConsumer(session.createQueue(queue))) {
                return receive(consumer);
            }
        }

        /** Starts a branch, does the work, and ends the branch. */
        public void within(Xid xid, Work work) throws Exception {
            xa.start(xid, XAResource.TMNOFLAGS);
            work.run();
            xa.end(xid, XAResource.TMSUCCESS);
        }

        /** A branch that moves the first message of one queue to the other. */
        public void move(Xid xid) throws Exception {
            within(xid, () -> send(OTHER_QUEUE, take(QUEUE).getBody(String.class)));
        }

        public void prepare(Xid xid) throws XAException {
            assertEquals(XAResource.XA_OK, xa.prepare(xid));
        }

        public List<Name> recover() throws XAException {
            Xid[] found = xa.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN);
            return Arrays.stream(found).map(Name::of).toList();
        }
    }

    protected static final Name FIRST = new Name(0x01020304, "first", "a");
    protected static final Name SECOND = new Name(0x01020304, "second", "b");

    protected final void place(String... texts) throws Exception {
        qm.attempt(String.join("\n", texts), "quoin", "put", QUEUE, "--persistent").succeeded();
    }

    /** What another application would see on a queue, with a blank between messages. */
    protected final String visible(String queue) throws Exception {
        var browsed = qm.attempt("", "quoin", "browse", queue);
        return String.join(" ", browsed.text().lines().toList());
    }

    protected final void assertQueues(String first, String other) throws Exception {
        assertEquals(List.of(first, other), List.of(visible(QUEUE), visible(OTHER_QUEUE)));
    }

    protected final void crash() throws Exception {
        qm.kill();
        qm.start();
    }

    protected static void assertCode(int expected, Executable call) {
        assertEquals(expected, assertThrows(XAException.class, call).errorCode);
    }
}
