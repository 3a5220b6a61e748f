import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;

/**
 * Steady CONNECTION-NAMES CHANNEL QUEUE automatic|own: does through IBM's client what
 * mqi_steady.cpp does. After a break, either that client reconnects or this program does.
 */
public final class Steady {
    private Steady() {}

    public static void main(String[] arguments) throws JMSException, InterruptedException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setConnectionNameList(arguments[0]);
        factory.setChannel(arguments[1]);
        if (arguments[3].equals("automatic")) {
            factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        }
        while (!System.out.checkError()) {
            try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                work(context, arguments[2]);
            } catch (JMSRuntimeException broken) {
                Thread.sleep(100);
            }
        }
    }

    /** Throws when a connection that is not reconnectable breaks, since it cannot roll back. */
    private static void work(JMSContext context, String queue) throws InterruptedException {
        while (!System.out.checkError()) {
            try {
                context.createProducer().send(context.createQueue(queue), "steady");
                context.commit();
                System.out.println();
            } catch (JMSRuntimeException interrupted) {
                context.rollback();
            }
            Thread.sleep(5);
        }
    }
}
