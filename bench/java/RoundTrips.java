import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;

/**
 * RoundTrips FACTORY_CLASS PROPERTY=VALUE...: the persistent round-trip workload on any provider.
 *
 * <p>Each line of input asks for one run, with the numbers and the output of drivers/workload.hpp.
 * So one virtual machine, compiled once, serves all runs. Each requester has its own reply queue.
 */
public final class RoundTrips {
    private static final int MESSAGE_SIZE = 2048;
    private static final long REPLY_PATIENCE_MILLISECONDS = 60_000;
    private static final long RESPONDER_PATIENCE_MILLISECONDS = 250;
    private static final String REQUESTS = "BENCH.JMS.REQUESTS";
    private static final String REPLIES = "BENCH.JMS.REPLIES.";

    private enum Phase { WARMING_UP, MEASURING, OVER, DRAINED }

    private interface Client {
        void work(Session session) throws JMSException, InterruptedException;
    }

    private final ConnectionFactory factory;
    private final int requesters;
    private final CountDownLatch connected;
    private volatile Phase phase = Phase.WARMING_UP;

    private RoundTrips(ConnectionFactory factory, int requesters) {
        this.factory = factory;
        this.requesters = requesters;
        connected = new CountDownLatch(2 * requesters);
    }

    private Thread start(Client client) {
        Thread thread = new Thread(() -> {
            try (Connection connection = factory.createConnection()) {
                connection.start();
                client.work(connection.createSession(Session.SESSION_TRANSACTED));
            } catch (JMSException | InterruptedException fault) {
                throw new IllegalStateException(fault);
            }
        });
        thread.start();
        return thread;
    }

    private void awaitTheOthers() throws InterruptedException {
        connected.countDown();
        connected.await();
    }

    private static BytesMessage messageOf(Session session, byte[] body) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        return message;
    }

    private void request(Session session, int number, LongStream.Builder latencies)
        throws JMSException, InterruptedException {
        Queue replies = session.createQueue(REPLIES + number);
        MessageProducer producer = session.createProducer(session.createQueue(REQUESTS));
        MessageConsumer consumer = session.createConsumer(replies);
        byte[] body = new byte[MESSAGE_SIZE];
        new Random(number).nextBytes(body);
        awaitTheOthers();
        for (long sequence = 0; phase != Phase.OVER; ++sequence) {
            ByteBuffer.wrap(body).putLong(sequence);
            long sent = System.nanoTime();
            Message request = messageOf(session, body);
            request.setJMSReplyTo(replies);
            producer.send(request);
            session.commit();
            Message reply = consumer.receive(REPLY_PATIENCE_MILLISECONDS);
            if (reply == null || !request.getJMSMessageID().equals(reply.getJMSCorrelationID())
                || !Arrays.equals(body, reply.getBody(byte[].class))) {
                throw new IllegalStateException("a wrong reply, or none, to request " + sequence);
            }
            session.commit();
            if (phase == Phase.MEASURING) {
                latencies.add(System.nanoTime() - sent);
            }
        }
    }

    private void respond(Session session) throws JMSException, InterruptedException {
        MessageConsumer consumer = session.createConsumer(session.createQueue(REQUESTS));
        List<MessageProducer> producers = new ArrayList<>();
        for (int number = 0; number < requesters; ++number) {
            producers.add(session.createProducer(session.createQueue(REPLIES + number)));
        }
        awaitTheOthers();
        while (phase != Phase.DRAINED) {
            Message request = consumer.receive(RESPONDER_PATIENCE_MILLISECONDS);
            if (request != null) {
                Message reply = messageOf(session, request.getBody(byte[].class));
                reply.setJMSCorrelationID(request.getJMSMessageID());
                producers.get(numberOf((Queue) request.getJMSReplyTo())).send(reply);
                session.commit();
            }
        }
    }

    /** Providers put different things before the name that a queue was given. */
    private static int numberOf(Queue replies) throws JMSException {
        String name = replies.getQueueName();
        return Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
    }

    private void run(BufferedReader input, long warmUp, long duration) throws Exception {
        List<Thread> responding = new ArrayList<>();
        List<Thread> requesting = new ArrayList<>();
        List<LongStream.Builder> latencies = new ArrayList<>();
        for (int index = 0; index < requesters; ++index) {
            int number = index;
            LongStream.Builder own = LongStream.builder();
            latencies.add(own);
            responding.add(start(this::respond));
            requesting.add(start(session -> request(session, number, own)));
        }
        connected.await();
        System.out.println("connected");
        input.readLine();
        Thread.sleep(warmUp);
        System.out.println("begin");
        long begun = System.nanoTime();
        phase = Phase.MEASURING;
        Thread.sleep(duration);
        phase = Phase.OVER;
        long elapsed = System.nanoTime() - begun;
        System.out.println("end");

        // The requesters end first, each with its last reply, so that every queue is left empty.
        join(requesting);
        phase = Phase.DRAINED;
        join(responding);
        report(latencies.stream().flatMapToLong(each -> each.build()).sorted().toArray(), elapsed);
    }

    private static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void report(long[] sorted, long elapsed) {
        if (sorted.length == 0) {
            throw new IllegalStateException("no round trip ended in the time allowed");
        }
        double[] microseconds =
            LongStream.of(500, 990, 999)
                .mapToDouble(perMille -> sorted[(int) (sorted.length * perMille / 1000)] / 1e3)
                .toArray();
        System.out.println("{\"round_trips\": " + sorted.length + ", \"seconds\": " + elapsed / 1e9
            + ", \"latencies\": " + Arrays.toString(microseconds) + "}");
    }

    private static void set(Object factory, String property, String value) throws Exception {
        boolean isNumber = value.matches("\\d+");
        Method setter =
            factory.getClass().getMethod("set" + property, isNumber ? int.class : String.class);
        setter.invoke(factory, isNumber ? (Object) Integer.valueOf(value) : value);
    }

    public static void main(String[] arguments) throws Exception {
        // A run with a fault has no figures.
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            fault.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var factory =
            (ConnectionFactory) Class.forName(arguments[0]).getConstructor().newInstance();
        for (String setting : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            String[] parts = setting.split("=", 2);
            set(factory, parts[0], parts[1]);
        }
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            int[] numbers = Arrays.stream(line.split(" ")).mapToInt(Integer::parseInt).toArray();
            if (numbers[0] != 1) {
                throw new IllegalArgumentException("only the persistent workload is written");
            }
            new RoundTrips(factory, numbers[1]).run(input, numbers[2], numbers[3]);
        }
        System.exit(0);
    }
}
