package support;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.QueueBrowser;
import java.util.StringJoiner;

/** The texts of the messages that are there now, with a blank between them. */
public final class Texts {
    private Texts() {}

    public static String drain(JMSConsumer consumer) throws JMSException {
        var texts = new StringJoiner(" ");
        for (Message message; (message = consumer.receiveNoWait()) != null;) {
            texts.add(message.getBody(String.class));
        }
        return texts.toString();
    }

    public static String browse(QueueBrowser browser) throws JMSException {
        var texts = new StringJoiner(" ");
        for (var messages = browser.getEnumeration(); messages.hasMoreElements();) {
            texts.add(((Message) messages.nextElement()).getBody(String.class));
        }
        return texts.toString();
    }
}
