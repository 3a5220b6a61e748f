package quoin;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests that go wrong on purpose. test_fixtures.py looks at what they say and leave behind. */
final class Mishaps {
    static class BadName {
        @RegisterExtension final QuoinExtension quoin = new QuoinExtension().withName("no good");

        @Test
        void badName() {}
    }

    static class BadScript {
        @RegisterExtension
        final QuoinExtension quoin = new QuoinExtension().withMqsc(Path.of("bad.mqsc"));

        @Test
        void badScript() {}
    }

    static class BadCommand {
        @RegisterExtension final QuoinExtension quoin = new QuoinExtension();

        @Test
        void badCommand() throws Exception {
            quoin.mqsc("DISPLAY QLOCAL(MISSING)");
        }
    }

    static class Unregistered {
        @Test
        void unregistered() {
            new QuoinExtension().connectionName();
        }
    }

    static class SuddenEnd {
        @RegisterExtension final QuoinExtension quoin = new QuoinExtension();

        @Test
        void suddenEnd() {
            Runtime.getRuntime().halt(9);
        }
    }
}
