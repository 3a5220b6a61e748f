import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.jakarta.jms.MQConnectionFactory;
import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Installation;

/** One channel definition table leads IBM's client and Quoin's library to the same place. */
class ChannelTableTest extends ClientTest {
    private static final String ENTRY = "{'name': '%s', 'type': 'clientConnection',"
        + "'general': {'description': 'For both clients', 'maximumMessageLength': 1048576},"
        + "'clientConnection': {'queueManager': '%s',"
        + "'connection': [{'host': '%s', 'port': %d}, {'host': '%s', 'port': %d}]},"
        + "'connectionManagement': {'clientWeight': 1, 'affinity': 'none'}}";

    @Test
    void bothClientsFindAQueueManagerOrAGroupPastAnAddressThatIsDown() throws Exception {
        var down = newQueueManager("DOWN");
        down.start();
        down.stop();
        var entries = new StringJoiner(",\n", "{'channel': [", "]}");
        for (String group : new String[] {"QM1", "SHOP", ""}) {
            entries.add(
                ENTRY.formatted(CHANNEL, group, down.host, down.port(), qm.host, qm.port()));
        }
        Path table = scratch.resolve("ccdt.json");
        Files.writeString(table, entries.toString().replace('\'', '"'));
        var factory = new MQConnectionFactory();
        factory.setTransportType(WMQConstants.WMQ_CM_CLIENT);
        factory.setCCDTURL(table.toUri().toURL());

        for (String name : new String[] {"QM1", "*SHOP", "*"}) {
            put(table, name).succeeded();
            factory.setQueueManager(name);
            var context = keep(factory.createContext());
            var message = receive(context.createConsumer(context.createQueue(QUEUE)));
            assertEquals("through " + name, message.getBody(String.class));
        }
        factory.setQueueManager("ABSENT");
        assertReason(CMQC.MQRC_CLIENT_CONN_ERROR, factory::createConnection);
        assertEquals(CMQC.MQRC_Q_MGR_NAME_ERROR % 256, put(table, "ABSENT").code());
    }

    private static Installation.Result put(Path table, String name) throws Exception {
        var environment = Map.of("MQCCDTURL", table.toUri().toString());
        var command = Installation.command(environment, "amqsputc", QUEUE, name);
        return Installation.run(command, ("through " + name + "\n").getBytes(UTF_8));
    }
}
