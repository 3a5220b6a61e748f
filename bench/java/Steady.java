import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;

/** Steady CONNECTION-NAMES CHANNEL QUEUE: does through IBM's client what mqi_steady.cpp does. */
public final class Steady {
    private Steady() {}

    public static void main(String[] arguments) throws JMSException, InterruptedException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setConnectionNameList(arguments[0]);
        factory.setChannel(arguments[1]);
        factory.setClientReconnectOptions(WMQConstants.WMQ_CLIENT_RECONNECT);
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            while (!System.out.checkError()) {
                try {
                    context.createProducer().send(context.createQueue(arguments[2]), "steady");
                    context.commit();
                    System.out.println();
                } catch (JMSRuntimeException interrupted) {
                    context.rollback();
                }
                Thread.sleep(5);
            }
        }
    }
}
