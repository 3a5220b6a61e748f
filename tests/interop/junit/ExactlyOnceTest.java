import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static support.Waiting.waitUntil;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import support.Consuming;
import support.Relay;

/**
 * Transacted listeners move numbered messages to another queue while faults befall them. The seed,
 * QUOIN_SEED, chooses the faults and how far apart they come, but not how threads interleave.
 */
class ExactlyOnceTest extends Consuming {
    private static final long SEED =
        Long.parseLong(System.getenv().getOrDefault("QUOIN_SEED", "1"));
    private static final boolean IS_FULL = System.getProperty("quoin.client").equals("jakarta10");
    /** Not the developer queues, whose limits each start resets. */
    private static final String INPUT = "INPUT";
    private static final String OUTPUT = "OUTPUT";
    private static final int CONNECTIONS = 3;
    private static final int SESSIONS_EACH = 3;

    private enum Fault { STOP, CLOSE_CONSUMER, CLOSE_SESSION, CLOSE_CONNECTION, DROP_SOCKET, KILL }

    private final Random random = new Random(SEED);
    private final List<Client> clients = new ArrayList<>();
    private final Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    private final Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
    private final Queue<String> surprises = new ConcurrentLinkedQueue<>();
    /** The highest number that has been delivered. */
    private final AtomicInteger progress = new AtomicInteger(-1);
    /** How many copies a listener sends of these numbers, where it should send one. */
    private Map<Integer, Integer> planted = Map.of();
    private volatile boolean isCalm;

    @Test
    @Timeout(1100)
    void eachMessageIsCommittedExactlyOnce() throws Exception {
        int count = IS_FULL ? 100_000 : 2_000;
        move(count, IS_FULL ? 25 : 2);
        System.out.printf("Seed %d, %d messages: %s%n", SEED, count, tally);
        assertEquals(List.of(), audit(count));
        assertTrue(tally.get("rollbacks") > 0 && tally.get("redeliveries") > 0);
    }

    @Test
    void theAuditFindsAPlantedLossAndRepeat() throws Exception {
        planted = Map.of(17, 0, 42, 2);
        move(100, 0);
        assertEquals(List.of("17 came 0 times", "42 came 2 times"), audit(100));
    }

    private void move(int count, int faultsOfEachKind) throws Exception {
        for (String queue : List.of(INPUT, OUTPUT)) {
            qm.mqsc("DEFINE QLOCAL(" + queue + ") MAXDEPTH(" + 2 * count + ")");
        }
        load(count);
        while (clients.size() < CONNECTIONS) {
            clients.add(new Client(newRelay()));
        }
        var faults = new ArrayList<Fault>();
        for (Fault fault : Fault.values()) {
            faults.addAll(Collections.nCopies(faultsOfEachKind, fault));
        }
        Collections.shuffle(faults, random);
        // The last tenth is spared, so that every fault meets listeners at work.
        int[] moments = random.ints(faults.size(), 0, count * 9 / 10).sorted().toArray();
        for (int index = 0; index < moments.length; index++) {
            waitForDeliveryOf(moments[index]);
            inject(faults.get(index), clients.get(random.nextInt(CONNECTIONS)));
        }
        waitForDeliveryOf(count - 1);
        finish();
    }

    private void load(int count) throws Exception {
        var context = context(Session.SESSION_TRANSACTED);
        var producer = context.createProducer();
        var queue = context.createQueue(INPUT);
        for (int number = 0; number < count; number++) {
            producer.send(queue, Integer.toString(number));
            if (number % 1000 == 0) {
                context.commit();
            }
        }
        context.commit();
        context.close();
    }

    /** However slow the machine is, it is enough that there is progress. */
    private void waitForDeliveryOf(int number) throws Exception {
        while (progress.get() < number) {
            int before = progress.get();
            waitUntil("a delivery", () -> progress.get() > before || !surprises.isEmpty());
            assertEquals(List.of(), List.copyOf(surprises));
        }
    }

    private void inject(Fault fault, Client client) throws Exception {
        count(fault.name());
        int index = random.nextInt(SESSIONS_EACH);
        switch (fault) {
            case STOP -> {
                client.connection.stop();
                client.connection.start();
            }
            case CLOSE_CONSUMER -> client.movers.get(index).replaceConsumer();
            case CLOSE_SESSION -> {
                client.movers.get(index).session.close();
                client.movers.set(index, new Mover(client));
            }
            case CLOSE_CONNECTION -> client.reconnect();
            case DROP_SOCKET -> {
                client.isDoomed.set(true);
                client.relay.dropSockets();
                client.reconnect();
            }
            case KILL -> {
                clients.forEach(each -> each.isDoomed.set(true));
                qm.kill();
                qm.start();
                for (Client each : clients) {
                    each.reconnect();
                }
            }
        }
    }

    /** New sessions, which commit every message, take what the old ones had not committed. */
    private void finish() throws Exception {
        isCalm = true;
        for (Client client : clients) {
            client.reconnect();
        }
        waitUntil("an empty queue", () -> qm.depth(INPUT) == 0);
        for (Client client : clients) {
            client.connection.close();
        }
        qm.kill();
        qm.start();
    }

    /** Everything that is wrong. */
    private List<String> audit(int count) throws Exception {
        int[] copies = new int[count];
        contentOf(OUTPUT).forEach(text -> copies[Integer.parseInt(text)]++);
        var faults = new ArrayList<>(surprises);
        contentOf(INPUT).forEach(text -> faults.add(text + " was left behind"));
        for (int number = 0; number < count; number++) {
            if (copies[number] != 1) {
                faults.add(number + " came " + copies[number] + " times");
            }
        }
        return faults;
    }

    private void count(String event) {
        tally.merge(event, 1, Integer::sum);
    }

    private final class Client {
        final Relay relay;
        final List<Mover> movers = new ArrayList<>();
        Connection connection;
        /** Whether this connection's calls are expected to fail, as they may after its close. */
        AtomicBoolean isDoomed;

        Client(Relay relay) throws JMSException {
            this.relay = relay;
            connect();
        }

        void reconnect() throws JMSException {
            try {
                connection.close();
            } catch (JMSException failure) {
                if (!isDoomed.get()) {
                    throw failure;
                }
            }
            connect();
        }

        private void connect() throws JMSException {
            isDoomed = new AtomicBoolean();
            var factory = factory();
            factory.setPort(relay.port());
            connection = keep(factory.createConnection());
            movers.clear();
            while (movers.size() < SESSIONS_EACH) {
                movers.add(new Mover(this));
            }
            connection.start();
        }
    }

    private final class Mover {
        final Session session;
        private final AtomicBoolean isDoomed;
        private final MessageProducer producer;
        private final Random choices = new Random(random.nextLong());
        private final List<Integer> uncommitted = new ArrayList<>();
        private MessageConsumer consumer;

        Mover(Client client) throws JMSException {
            isDoomed = client.isDoomed;
            session = client.connection.createSession(Session.SESSION_TRANSACTED);
            producer = session.createProducer(session.createQueue(OUTPUT));
            listen();
        }

        /** Its transaction stays open meanwhile. */
        void replaceConsumer() throws JMSException {
            consumer.close();
            listen();
        }

        private void listen() throws JMSException {
            consumer = session.createConsumer(session.createQueue(INPUT));
            consumer.setMessageListener(message -> {
                try {
                    forward(message);
                    conclude();
                } catch (JMSException | RuntimeException failure) {
                    count("interrupted transactions");
                    if (!isDoomed.get()) {
                        surprises.add(failure + ", caused by " + failure.getCause());
                    }
                }
            });
        }

        private void forward(Message message) throws JMSException {
            String text = message.getBody(String.class);
            int number = Integer.parseInt(text);
            progress.accumulateAndGet(number, Math::max);
            // A commit that a kill undid whole would leave no trace on the queues.
            // What had reached a connection before it was dropped is rightly moved by another.
            if (confirmed.contains(number) && !isDoomed.get()) {
                surprises.add(number + " was delivered after its commit had been confirmed");
            }
            if (message.getJMSRedelivered()) {
                count("redeliveries");
            }
            for (int copy = 0; copy < planted.getOrDefault(number, 1); copy++) {
                producer.send(session.createTextMessage(text));
            }
            uncommitted.add(number);
        }

        /** Half of the time the transaction stays open, for the next message or for a fault. */
        private void conclude() throws JMSException {
            int percentile = isCalm ? 0 : choices.nextInt(100);
            if (percentile < 48) {
                session.commit();
                confirmed.addAll(uncommitted);
                uncommitted.clear();
                count("commits");
            } else if (percentile < 50) {
                uncommitted.clear();
                session.rollback();
                count("rollbacks");
            }
        }
    }
}
