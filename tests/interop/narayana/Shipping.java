import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.transaction.RollbackException;
import jakarta.transaction.TransactionManager;
import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import org.jboss.narayana.jta.jms.ConnectionFactoryProxy;
import org.jboss.narayana.jta.jms.JmsXAResourceRecoveryHelper;
import org.jboss.narayana.jta.jms.TransactionHelperImpl;
import org.postgresql.xa.PGXADataSource;

/**
 * Takes an order from one queue, records it in PostgreSQL and announces it on another queue, all or
 * nothing. Each argument is `ship`, which does that once, or `recover`.
 */
public final class Shipping {
    private final TransactionManager transactions =
        com.arjuna.ats.jta.TransactionManager.transactionManager();
    private final MQXAConnectionFactory queueManager = new MQXAConnectionFactory();
    private final ConnectionFactory queues =
        new ConnectionFactoryProxy(queueManager, new TransactionHelperImpl(transactions));
    private final XAConnection database;

    private Shipping() throws JMSException, SQLException {
        queueManager.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        queueManager.setConnectionNameList(System.getenv("MQ_CONNECTION"));
        queueManager.setChannel("DEV.APP.SVRCONN");
        queueManager.setQueueManager("QM1");
        var source = new PGXADataSource();
        source.setUrl(System.getenv("DATABASE_URL"));
        database = source.getXAConnection(
            System.getenv("DATABASE_USER"), System.getenv("DATABASE_PASSWORD"));
    }

    public static void main(String[] commands) throws Exception {
        var shipping = new Shipping();
        for (String command : commands) {
            if (command.equals("recover")) {
                shipping.recover();
            } else {
                shipping.ship();
            }
        }
        shipping.database.close();
    }

    private void ship() throws Exception {
        transactions.begin();
        PowerCut.arrange("before either commits", transactions);
        String order = moveOrder();
        PowerCut.arrange("between the commits", transactions);
        record(order);
        PowerCut.arrange("before the decision", transactions);
        try {
            transactions.commit();
            System.out.println("shipped " + order);
        } catch (RollbackException refused) {
            System.out.println("rolled back " + order);
        }
    }

    private String moveOrder() throws JMSException {
        try (var connection = queues.createConnection(); var session = connection.createSession()) {
            connection.start();
            Message order = session.createConsumer(session.createQueue("DEV.QUEUE.1")).receive();
            session.createProducer(session.createQueue("DEV.QUEUE.2")).send(order);
            return order.getBody(String.class);
        }
    }

    private void record(String order) throws Exception {
        var connection = database.getConnection();
        transactions.getTransaction().enlistResource(database.getXAResource());
        try (var insert = connection.prepareStatement("INSERT INTO shipments VALUES (?)")) {
            insert.setString(1, order);
            insert.executeUpdate();
        }
    }

    private void recover() throws SQLException {
        var recovery = RecoveryManager.manager(RecoveryManager.DIRECT_MANAGEMENT);
        var module = XARecoveryModule.getRegisteredXARecoveryModule();
        module.addXAResourceRecoveryHelper(new JmsXAResourceRecoveryHelper(queueManager));
        module.addXAResourceRecoveryHelper(new DatabaseRecovery(database.getXAResource()));
        recovery.scan();
        recovery.terminate();
    }

    private record DatabaseRecovery(XAResource resource) implements XAResourceRecoveryHelper {
        @Override
        public boolean initialise(String parameter) {
            return true;
        }

        @Override
        public XAResource[] getXAResources() {
            return new XAResource[] {resource};
        }
    }
}
