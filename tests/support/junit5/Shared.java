package quoin;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests that share the queue manager of a static field, as they might a static container. */
final class Shared {
    @RegisterExtension static final QuoinExtension QUOIN = new QuoinExtension();
    private static String firstAddress;

    @BeforeAll
    static void prepare() throws Exception {
        firstAddress = QUOIN.connectionName();
        QUOIN.mqsc("DEFINE QLOCAL(SHARED)");
    }

    @Test
    void outer() throws Exception {
        assertEquals(firstAddress, QUOIN.connectionName());
        QUOIN.mqsc("DISPLAY QLOCAL(SHARED)");
    }

    @Nested
    class Inner {
        @Test
        void inner() throws Exception {
            outer();
        }
    }
}
