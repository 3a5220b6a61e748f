import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;

/**
 * Requester PORT QUEUE...: sends two requests to each queue, and prints the replies. One is
 * persistent and names REPLIES, and the other names a temporary queue.
 */
public final class Requester {
    private static final long PATIENCE_MILLISECONDS = 120_000;

    private Requester() {}

    private static void ask(JMSContext context, Queue queue, Queue replies, int mode, String text)
        throws JMSException {
        Message request = context.createTextMessage(text);
        context.createProducer().setDeliveryMode(mode).setJMSReplyTo(replies).send(queue, request);
        String selector = "JMSCorrelationID = '" + request.getJMSMessageID() + "'";
        try (var consumer = context.createConsumer(replies, selector)) {
            Message reply = consumer.receive(PATIENCE_MILLISECONDS);
            boolean isPersistent = reply.getJMSDeliveryMode() == DeliveryMode.PERSISTENT;
            System.out.println(reply.getBody(String.class) + " " + isPersistent);
        }
    }

    public static void main(String[] arguments) throws JMSException {
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setHostName("127.0.0.1");
        factory.setPort(Integer.parseInt(arguments[0]));
        factory.setChannel("DEV.APP.SVRCONN");
        try (JMSContext context = factory.createContext()) {
            for (int index = 1; index < arguments.length; ++index) {
                Queue queue = context.createQueue(arguments[index]);
                ask(context, queue, context.createQueue("REPLIES"), DeliveryMode.PERSISTENT,
                    "order " + index);
                ask(context, queue, context.createTemporaryQueue(), DeliveryMode.NON_PERSISTENT,
                    "quote " + index);
            }
        }
    }
}
