package support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The installed tree under test: its programs, and C programs compiled against it. */
public final class Installation {
    public static final Path PREFIX = Path.of(System.getProperty("quoin.prefix"));
    public static final Path SOURCE_ROOT = Path.of(System.getProperty("quoin.source"));

    private static final Map<List<String>, Path> COMPILED = new HashMap<>();

    /** How a program ended. */
    public record Result(int code, byte[] bytes, String errors) {
        public String text() {
            return new String(bytes, UTF_8);
        }

        public Result succeeded() {
            assertEquals(0, code, () -> text() + errors);
            return this;
        }
    }

    private Installation() {}

    /** The first word is a program in bin/, or an absolute path. */
    public static ProcessBuilder command(Map<String, String> environment, Object... words) {
        var line = new ArrayList<String>();
        for (Object word : words) {
            line.add(word.toString());
        }
        line.set(0, PREFIX.resolve("bin").resolve(line.get(0)).toString());
        var command = new ProcessBuilder(line);
        command.environment().putAll(environment);
        return command;
    }

    public static Result run(ProcessBuilder command, byte[] input) throws Exception {
        Process process = command.start();
        try {
            var output = Waiting.inBackground(process.getInputStream()::readAllBytes);
            var errors = Waiting.inBackground(process.getErrorStream()::readAllBytes);
            try (var stream = process.getOutputStream()) {
                stream.write(input);
            } catch (IOException endedWithoutReading) {
                // Its exit code and its output tell the rest.
            }
            byte[] bytes = Waiting.resultOf(output);
            return new Result(
                process.waitFor(), bytes, new String(Waiting.resultOf(errors), UTF_8));
        } finally {
            process.destroyForcibly();
        }
    }

    /**
     * Builds a C program as a user would, once in a run. Paths start at the top of the checkout.
     */
    public static synchronized Path compile(String... sources) throws Exception {
        Path program = COMPILED.get(List.of(sources));
        if (program == null) {
            program =
                Files.createTempDirectory(Path.of("").toAbsolutePath(), "c").resolve("program");
            var line = new ArrayList<>(List.of("gcc", "-Wall", "-Wextra", "-Werror", "-pthread"));
            line.addAll(List.of(sources));
            Path libraries = PREFIX.resolve("lib64");
            line.addAll(List.of("-o", program.toString(), "-I" + PREFIX.resolve("inc")));
            line.addAll(List.of("-L" + libraries, "-Wl,-rpath," + libraries, "-lmqm"));
            run(new ProcessBuilder(line).directory(SOURCE_ROOT.toFile()), new byte[0]).succeeded();
            COMPILED.put(List.of(sources), program);
        }
        return program;
    }
}
