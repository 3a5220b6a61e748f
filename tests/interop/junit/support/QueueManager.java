package support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A private queue manager: `quoin serve --dev`, with its own data folder and loopback address. */
public final class QueueManager {
    private static final AtomicInteger MADE = new AtomicInteger();

    public final String name;
    /** On an address of its own, nothing can take its port while it is down. */
    public final String host;
    /** These two apply from the next start. */
    public final List<Object> arguments = new ArrayList<>(List.of("--dev"));
    public final Map<String, String> environment = new HashMap<>();

    private final Path data;
    private final Path logFile;
    private int port;
    private int logStart;
    private Process process;

    public QueueManager(String name, Path scratch) throws IOException {
        int number = MADE.getAndIncrement();
        long run = ProcessHandle.current().pid();
        this.name = name;
        host = "127.%d.%d.%d".formatted(1 + run % 250, number / 250, 1 + number % 250);
        data = Files.createTempDirectory(scratch, "data");
        logFile = Files.createTempFile(scratch, name, ".log");
    }

    /** It stays the same through restarts. */
    public int port() {
        return port;
    }

    public Path folder() {
        return data.resolve("qmgrs").resolve(name);
    }

    /** The environment of a program that connects locally. */
    public Map<String, String> localEnvironment() {
        return Map.of("QUOIN_DATA", data.toString());
    }

    /** The environment of a program that connects over TCP, and cannot do so locally. */
    public Map<String, String> clientEnvironment(String channel) {
        String server = "%s/TCP/%s(%d)".formatted(channel, host, port);
        return Map.of("QUOIN_DATA", data.resolve("nothing-here").toString(), "MQSERVER", server);
    }

    /** Runs a program that connects locally, whether or not it succeeds. */
    public Installation.Result attempt(String input, Object... words) throws Exception {
        return Installation.run(
            Installation.command(localEnvironment(), words), input.getBytes(UTF_8));
    }

    /** What a program prints that connects locally, and succeeds. */
    public String run(Object... words) throws Exception {
        return attempt("", words).succeeded().text();
    }

    /** Every command must succeed. */
    public String mqsc(String... commands) throws Exception {
        return attempt(String.join("\n", commands), "runmqsc", name).succeeded().text();
    }

    public int depth(String queue) throws Exception {
        return numberIn(mqsc("DISPLAY QLOCAL('" + queue + "') CURDEPTH"), "CURDEPTH\\((\\d+)\\)");
    }

    public void start() throws Exception {
        var words = new ArrayList<Object>(List.of("quoin", "serve", name));
        words.addAll(List.of("--listen", host, "--port", port, "--http-port", 0));
        words.addAll(
            List.of("--mqsc", Installation.SOURCE_ROOT.resolve("tests/support/open_to_all.mqsc")));
        words.addAll(arguments);
        var command = Installation.command(localEnvironment(), words.toArray());
        command.environment().putAll(environment);
        logStart = (int) Files.size(logFile);
        process = command.redirectErrorStream(true)
                      .redirectOutput(Redirect.appendTo(logFile.toFile()))
                      .start();
        waitForLog("Started queue manager");
        port = numberIn(log(), "Listening on \\S+:(\\d+)");
    }

    /** For a test that expects the server to end. Returns the exit code. */
    public int waitForExit() throws Exception {
        Process ending = process;
        process = null;
        try {
            return Waiting.resultOf(ending.onExit()).exitValue();
        } finally {
            ending.destroyForcibly();
        }
    }

    public void stop() throws Exception {
        assertRunning();
        process.destroy();
        assertEquals(0, waitForExit(), log());
    }

    public void kill() throws Exception {
        assertRunning();
        process.destroyForcibly();
        waitForExit();
    }

    /** Ends a test, and fails it if the server died unasked. */
    public void finish() throws Exception {
        if (process != null) {
            stop();
        }
    }

    /** What the server has logged since it was last started. */
    public String log() throws IOException {
        byte[] whole = Files.readAllBytes(logFile);
        return new String(whole, logStart, whole.length - logStart, UTF_8);
    }

    public void waitForLog(String text) throws Exception {
        Waiting.waitUntil("'" + text + "' in the log", () -> {
            boolean wasRunning = process.isAlive();
            String logged = log();
            assertTrue(wasRunning || logged.contains(text), "the server has ended:\n" + logged);
            return logged.contains(text);
        });
    }

    private void assertRunning() throws IOException {
        assertTrue(process.isAlive(), "the server has ended:\n" + log());
    }

    private static int numberIn(String text, String pattern) {
        var match = Pattern.compile(pattern).matcher(text);
        assertTrue(match.find(), text);
        return Integer.parseInt(match.group(1));
    }
}
