package support;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** No test is timed. These only turn a hang into a failure. */
public final class Waiting {
    public static final long PATIENCE_MILLISECONDS = 60_000;

    private Waiting() {}

    public static void waitUntil(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLISECONDS);
        while (!condition.call()) {
            assertTrue(System.nanoTime() < deadline, "gave up waiting for " + what);
            Thread.sleep(10);
        }
    }

    public static <T> T next(BlockingQueue<T> arrivals) throws InterruptedException {
        T arrival = arrivals.poll(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS);
        assertNotNull(arrival, "nothing arrived");
        return arrival;
    }

    public static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    public static <T> T resultOf(Future<T> work) throws Exception {
        return work.get(PATIENCE_MILLISECONDS, TimeUnit.MILLISECONDS);
    }
}
