import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import java.util.Hashtable;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Makes IBM's client send, and be sent, as many kinds of segment as it can. */
public final class Tour {
    private static final String CHANNEL = "DEV.APP.SVRCONN";
    private static final String QUEUE = "DEV.QUEUE.1";
    private static final String LONG_TEXT = "0123456789".repeat(15_000) + "x";
    private static final long PATIENCE_MILLISECONDS = 60_000;

    private final int port;

    private Tour(int port) {
        this.port = port;
    }

    public static void main(String[] arguments) throws Exception {
        var tour = new Tour(Integer.parseInt(arguments[0]));
        tour.messages();
        tour.laterFeatures();
        tour.topics();
        tour.refusals();
        tour.baseClasses(CHANNEL);
        tour.baseClasses("UNSHARED");
        tour.globalTransactions();
        tour.idleAndRestart();
    }

    private void messages() throws Exception {
        var factory = aim(new MQConnectionFactory(), CHANNEL);
        try (var context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            var queue = context.createQueue(QUEUE);
            var producer = context.createProducer().setProperty("colour", "grün");
            producer.send(queue, "dropped");
            context.rollback();
            producer.send(queue, "short").send(queue, LONG_TEXT).send(queue, new byte[] {1, 2, 3});
            context.commit();
            context.createBrowser(queue).getEnumeration().nextElement();
            try (var consumer = context.createConsumer(queue, "colour LIKE 'gr%'")) {
                receive(consumer, 3);
                consumer.receive(1);
            }
            context.rollback();
            hear(context.createConsumer(queue), 3);
            context.stop();
            context.commit();
            context.createTemporaryQueue().delete();
        }
    }

    private void laterFeatures() throws Exception {
        var factory = aim(new MQConnectionFactory(), CHANNEL);
        factory.setSendCheckCount(2);
        try (var context = factory.createContext("app", "a password")) {
            var queue =
                context.createQueue("queue:///" + QUEUE + "?putAsyncAllowed=1&readAheadAllowed=1");
            var producer = context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
            for (int number = 0; number < 8; number++) {
                producer.send(queue, "unanswered");
            }
            try (var consumer = context.createConsumer(queue)) {
                receive(consumer, 8);
            }
            context.createProducer().setDeliveryDelay(1).send(context.createQueue(QUEUE), "late");
            receive(context.createConsumer(context.createQueue(QUEUE)), 1);
        }
    }

    private void topics() throws Exception {
        try (var context = aim(new MQConnectionFactory(), CHANNEL).createContext()) {
            context.setClientID("tour");
            var topic = context.createTopic("dev/odd");
            try (var plain = context.createConsumer(context.createTopic("dev/#"), "1 = 1");
                var durable = context.createDurableConsumer(topic, "durable");
                var shared = context.createSharedConsumer(topic, "shared")) {
                context.createProducer().send(topic, "news");
                receive(plain, 1);
                receive(durable, 1);
                receive(shared, 1);
            }
            context.unsubscribe("durable");
        }
    }

    private void refusals() throws Exception {
        expectRefusal(aim(new MQConnectionFactory(), "ABSENT")::createContext);
        var factory = aim(new MQConnectionFactory(), CHANNEL);
        try (var context = factory.createContext()) {
            expectRefusal(() -> context.createConsumer(context.createQueue("ABSENT")));
        }
        factory.setQueueManager("OTHER");
        expectRefusal(factory::createContext);
    }

    private void baseClasses(String channel) throws Exception {
        var properties = new Hashtable<String, Object>();
        properties.put(CMQC.HOST_NAME_PROPERTY, "127.0.0.1");
        properties.put(CMQC.PORT_PROPERTY, port);
        properties.put(CMQC.CHANNEL_PROPERTY, channel);
        var connection = new MQQueueManager("QM1", properties);
        var queue = connection.accessQueue(
            QUEUE, CMQC.MQOO_OUTPUT | CMQC.MQOO_INPUT_SHARED | CMQC.MQOO_INQUIRE | CMQC.MQOO_SET);
        queue.setInhibitPut(queue.getInhibitPut());
        var message = new MQMessage();
        message.format = CMQC.MQFMT_STRING;
        message.writeString(LONG_TEXT);
        queue.put(message);
        var options = new MQGetMessageOptions();
        options.options = CMQC.MQGMO_CONVERT;
        queue.get(new MQMessage(), options);
        connection.accessTopic("dev/base", "", CMQC.MQTOPIC_OPEN_AS_SUBSCRIPTION, CMQC.MQSO_CREATE)
            .close();
        connection.disconnect();
    }

    private record Branch(int getFormatId, byte[] getGlobalTransactionId, byte[] getBranchQualifier)
        implements Xid {}

    private void globalTransactions() throws Exception {
        try (var context = aim(new MQXAConnectionFactory(), CHANNEL).createXAContext()) {
            XAResource resource = context.getXAResource();
            for (byte number = 1; number <= 2; number++) {
                var branch = new Branch(7, new byte[] {number, 2, 3}, new byte[] {4, 5});
                resource.start(branch, XAResource.TMNOFLAGS);
                context.createProducer().send(context.createQueue("DEV.QUEUE.3"), "global");
                resource.end(branch, XAResource.TMSUCCESS);
                resource.prepare(branch);
                resource.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN);
                if (number == 1) {
                    resource.commit(branch, false);
                } else {
                    resource.rollback(branch);
                }
            }
        }
    }

    /** The test waits for heartbeats, restarts the queue manager, and then sends a message. */
    private void idleAndRestart() throws Exception {
        var factory = aim(new MQConnectionFactory(), "BEATING");
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        try (var context = factory.createContext()) {
            var consumer = context.createConsumer(context.createQueue(QUEUE));
            System.out.println("idle");
            hear(consumer, 1);
        }
    }

    private <T extends MQConnectionFactory> T aim(T factory, String channel) throws JMSException {
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setConnectionNameList("127.0.0.1(" + port + ")");
        factory.setChannel(channel);
        factory.setQueueManager("QM1");
        return factory;
    }

    private static void receive(JMSConsumer consumer, int count) {
        for (int number = 0; number < count; number++) {
            Objects.requireNonNull(consumer.receive(PATIENCE_MILLISECONDS), "nothing came");
        }
    }

    private static void hear(JMSConsumer consumer, int count) throws InterruptedException {
        BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
        consumer.setMessageListener(heard::add);
        for (int number = 0; number < count; number++) {
            Objects.requireNonNull(
                heard.poll(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS), "nothing was heard");
        }
    }

    private static void expectRefusal(Runnable call) {
        try {
            call.run();
        } catch (JMSRuntimeException expected) {
            return;
        }
        throw new AssertionError("it was not refused");
    }
}
