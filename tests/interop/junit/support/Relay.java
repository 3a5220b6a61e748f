package support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between clients and a queue manager, to count their sockets and to drop them. */
public final class Relay {
    private final QueueManager target;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();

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

    public void close() throws IOException {
        listener.close();
        dropSockets();
    }

    private Void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            accepted.incrementAndGet();
            try {
                var server = new Socket(target.host, target.port());
                Waiting.inBackground(() -> pass(client, server));
                Waiting.inBackground(() -> pass(server, client));
            } catch (IOException down) {
                client.close();
            }
        }
    }

    private long pass(Socket from, Socket to) throws IOException {
        sockets.add(from);
        try (from; to) {
            to.setTcpNoDelay(true);
            return from.getInputStream().transferTo(to.getOutputStream());
        } finally {
            sockets.remove(from);
        }
    }
}
