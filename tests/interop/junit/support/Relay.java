package support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between clients and a queue manager, as a network that may fail or be slow. */
public final class Relay {
    private final QueueManager target;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    /** Sockets to which nothing more is passed, not even the end of the stream. */
    private final Set<Socket> stranded = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private long allowance = Long.MAX_VALUE;

    /** It listens on the queue manager's address. */
    public Relay(QueueManager target) throws IOException {
        this.target = target;
        listener = new ServerSocket(0, 0, InetAddress.getByName(target.host));
        Waiting.inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many sockets clients have opened. */
    public int accepted() {
        return accepted.get();
    }

    public void dropSockets() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** Neither end of any socket hears from the other again, or learns why. */
    public void fallSilent() {
        stranded.addAll(sockets);
    }

    /** The clients see their sockets break, and the queue manager sees nothing. */
    public void dropClientsOnly() throws IOException {
        fallSilent();
        for (Socket client : clients) {
            client.close();
        }
    }

    /** From now on, only this many more bytes pass to clients. */
    public synchronized void allow(long bytes) {
        allowance = bytes;
        notifyAll();
    }

    public synchronized boolean hasUsedItsAllowance() {
        return allowance <= 0;
    }

    public void close() throws IOException {
        listener.close();
        allow(Long.MAX_VALUE);
        dropSockets();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            accepted.incrementAndGet();
            try {
                var server = new Socket(target.host, target.port());
                // Or the kernel would take in megabytes beyond an allowance.
                server.setReceiveBufferSize(256 * 1024);
                clients.add(client);
                sockets.addAll(Set.of(client, server));
                Waiting.inBackground(() -> pass(client, server));
                Waiting.inBackground(() -> pass(server, client));
            } catch (IOException down) {
                client.close();
            }
        }
    }

    private Void pass(Socket from, Socket to) throws IOException, InterruptedException {
        var buffer = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int size; (size = from.getInputStream().read(buffer)) > 0;) {
                if (clients.contains(to)) {
                    spend(size);
                }
                if (!stranded.contains(to)) {
                    to.getOutputStream().write(buffer, 0, size);
                }
            }
            return null;
        } finally {
            if (!stranded.contains(to)) {
                to.close();
                from.close();
            }
        }
    }

    private synchronized void spend(int bytes) throws InterruptedException {
        while (hasUsedItsAllowance()) {
            wait();
        }
        allowance -= bytes;
    }
}
