import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.jms.Connection;
import javax.jms.Destination;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.Session;

/** Message listeners, and what they and the connection's exception listener have heard. */
final class Listening {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final List<MessageConsumer> consumers = new ArrayList<>();

    void add(Connection connection, Session session, Destination source) throws JMSException {
        connection.setExceptionListener(failure -> heard.add(Driver.describe(failure)));
        MessageConsumer consumer = session.createConsumer(source);
        consumer.setMessageListener(message -> take(session, message));
        consumers.add(consumer);
    }

    /** In a transacted session, text that ends in "!" is rolled back the first time. */
    private void take(Session session, Message message) {
        try {
            String text = Driver.textOf(message);
            if (session.getTransacted() && text.endsWith("!")) {
                session.rollback();
            } else if (session.getTransacted()) {
                session.commit();
            }
            heard.add(text);
        } catch (JMSException failure) {
            heard.add(Driver.describe(failure));
        }
    }

    /** Waits until there are so many. */
    String next(int count) throws InterruptedException {
        List<String> texts = new ArrayList<>();
        for (String text;
            texts.size() < count && (text = heard.poll(60, TimeUnit.SECONDS)) != null;) {
            texts.add(text);
        }
        return String.join(", ", texts);
    }

    /** Closes the consumers, and gives whatever has not been asked for. */
    String finish() throws JMSException, InterruptedException {
        for (MessageConsumer consumer : consumers) {
            consumer.close();
        }
        consumers.clear();
        return next(heard.size());
    }
}
