package support;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * For tests of consumers. Our own tools fill and empty the queues, so they are a second opinion.
 */
public abstract class Consuming extends ClientTest {
    protected static final String PERSISTENT = "--persistent";
    protected static final String NOT_PERSISTENT = "--non-persistent";

    /** What listeners have been given, and any exception that they met. */
    protected final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    /** What a listener does. */
    public interface Reaction {
        void to(Message message) throws Exception;
    }

    protected final void put(String queue, String persistence, List<String> texts)
        throws Exception {
        qm.attempt(String.join("\n", texts), "quoin", "put", queue, persistence).succeeded();
    }

    protected final void put(String... texts) throws Exception {
        put(QUEUE, PERSISTENT, List.of(texts));
    }

    /** What is on the queue, where it stays. */
    protected final List<String> contentOf(String queue) throws Exception {
        return qm.run("quoin", "browse", queue).lines().toList();
    }

    protected static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    /** Its text, and if it is not on its first delivery, which one it is on: "text #2". */
    protected static String describe(Message message) throws JMSException {
        int count = message.getIntProperty("JMSXDeliveryCount");
        String text = message.getBody(String.class);
        if (message.getJMSRedelivered() != count > 1) {
            return text + ", whose JMSRedelivered disagrees with its count of " + count;
        }
        return count == 1 ? text : text + " #" + count;
    }

    /** A listener that reacts to a message, and then adds it to what has been heard. */
    protected final MessageListener listener(Reaction reaction) {
        return message -> {
            try {
                reaction.to(message);
                heard.add(describe(message));
            } catch (Exception failure) {
                heard.add(failure.toString());
            }
        };
    }

    protected final MessageListener listener() {
        return listener(message -> {});
    }

    /** Waits for so many. */
    protected final List<String> hear(int count) throws InterruptedException {
        var texts = new ArrayList<String>();
        while (texts.size() < count) {
            texts.add(Waiting.next(heard));
        }
        return texts;
    }

    /** Makes a call on another thread, and returns once that thread is waiting within it. */
    protected static <T> Future<T> blocked(Callable<T> call) throws Exception {
        var started = new CompletableFuture<Thread>();
        Future<T> result = Waiting.inBackground(() -> {
            started.complete(Thread.currentThread());
            return call.call();
        });
        Thread thread = Waiting.resultOf(started);
        var waiting = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);
        Waiting.waitUntil(
            "a call to block", () -> result.isDone() || waiting.contains(thread.getState()));
        assertFalse(result.isDone(), "the call did not wait");
        return result;
    }

    /** The same for a stop or a close. */
    protected static Future<Void> blockedIn(AutoCloseable ending) throws Exception {
        return blocked(() -> {
            ending.close();
            return null;
        });
    }

    /** Holds a listener within its first call, until the test lets it go. */
    public static final class Gate implements Reaction {
        private final CountDownLatch reached = new CountDownLatch(1);
        private final CountDownLatch opened = new CountDownLatch(1);

        @Override
        public void to(Message message) throws InterruptedException {
            reached.countDown();
            await(opened);
        }

        public void waitForListener() throws InterruptedException {
            await(reached);
        }

        public void open() {
            opened.countDown();
        }

        private static void await(CountDownLatch latch) throws InterruptedException {
            assertTrue(latch.await(Waiting.PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS));
        }
    }
}
