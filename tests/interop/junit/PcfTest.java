import static com.ibm.mq.constants.CMQC.MQCA_Q_DESC;
import static com.ibm.mq.constants.CMQC.MQCA_Q_NAME;
import static com.ibm.mq.constants.CMQC.MQIA_CURRENT_Q_DEPTH;
import static com.ibm.mq.constants.CMQC.MQIA_MAX_Q_DEPTH;
import static com.ibm.mq.constants.CMQC.MQIA_Q_TYPE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQCFC;
import com.ibm.mq.headers.pcf.PCFException;
import com.ibm.mq.headers.pcf.PCFMessage;
import com.ibm.mq.headers.pcf.PCFMessageAgent;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Waiting;

/** IBM's PCFMessageAgent administers the queue manager. */
class PcfTest extends ClientTest {
    private MQQueueManager connection;
    private PCFMessageAgent agent;

    @BeforeEach
    void connectAgent() throws Exception {
        connection = baseConnection();
        agent = new PCFMessageAgent(connection);
        agent.setWaitInterval((int) (Waiting.PATIENCE_MILLISECONDS / 1000));
    }

    private static PCFMessage about(String queue, int command) {
        var message = new PCFMessage(command);
        message.addParameter(MQCA_Q_NAME, queue);
        return message;
    }

    private int reasonFor(PCFMessage command) {
        return assertThrows(PCFException.class, () -> agent.send(command)).getReason();
    }

    @Test
    void managesAQueue() throws Exception {
        PCFMessage create = about("ORDERS", CMQCFC.MQCMD_CREATE_Q);
        create.addParameter(MQIA_Q_TYPE, CMQC.MQQT_LOCAL);
        create.addParameter(MQIA_MAX_Q_DEPTH, 7);
        create.addParameter(MQCA_Q_DESC, "From the shop");
        agent.send(create);
        assertEquals(CMQCFC.MQRCCF_OBJECT_ALREADY_EXISTS, reasonFor(create));
        connection.put(CMQC.MQOT_Q, "ORDERS", new MQMessage());

        PCFMessage inquire = about("*", CMQCFC.MQCMD_INQUIRE_Q);
        inquire.addFilterParameter(MQCA_Q_DESC, CMQCFC.MQCFOP_LIKE, "From*");
        PCFMessage[] found = agent.send(inquire);
        assertEquals(1, found.length);
        assertEquals("%-48s".formatted("ORDERS"), found[0].getStringParameterValue(MQCA_Q_NAME));
        assertEquals(7, found[0].getIntParameterValue(MQIA_MAX_Q_DEPTH));
        assertEquals(1, found[0].getIntParameterValue(MQIA_CURRENT_Q_DEPTH));
        assertEquals(3, agent.send(about("DEV.QUEUE.*", CMQCFC.MQCMD_INQUIRE_Q_STATUS)).length);

        PCFMessage names = agent.send(about("DEV.QUEUE.*", CMQCFC.MQCMD_INQUIRE_Q_NAMES))[0];
        assertArrayEquals(new String[] {QUEUE, OTHER_QUEUE, "DEV.QUEUE.3"},
            Arrays.stream(names.getStringListParameterValue(CMQCFC.MQCACF_Q_NAMES))
                .map(String::trim)
                .toArray());

        assertEquals(CMQC.MQRC_Q_NOT_EMPTY, reasonFor(about("ORDERS", CMQCFC.MQCMD_DELETE_Q)));
        agent.send(about("ORDERS", CMQCFC.MQCMD_CLEAR_Q));
        agent.send(about("ORDERS", CMQCFC.MQCMD_DELETE_Q));
        assertEquals(2085, reasonFor(about("ORDERS", CMQCFC.MQCMD_INQUIRE_Q)));
    }

    @Test
    void findsItsOwnConnectionAndRunsMqsc() throws Exception {
        assertEquals(qm.name, agent.getQManagerName().trim());
        var connections = new PCFMessage(CMQCFC.MQCMD_INQUIRE_CONNECTION);
        connections.addParameter(CMQCFC.MQBACF_GENERIC_CONNECTION_ID, new byte[0]);
        PCFMessage own = agent.send(connections)[0];
        assertEquals(CHANNEL, own.getStringParameterValue(CMQCFC.MQCACH_CHANNEL_NAME).trim());
        assertEquals(24, own.getBytesParameterValue(CMQCFC.MQBACF_CONNECTION_ID).length);

        var escape = new PCFMessage(CMQCFC.MQCMD_ESCAPE);
        escape.addParameter(CMQCFC.MQIACF_ESCAPE_TYPE, CMQCFC.MQET_MQSC);
        escape.addParameter(CMQCFC.MQCACF_ESCAPE_TEXT, "DISPLAY QMGR DEADQ");
        String text = agent.send(escape)[0].getStringParameterValue(CMQCFC.MQCACF_ESCAPE_TEXT);
        assertTrue(text.contains("DEADQ(DEV.DEAD.LETTER.QUEUE)"), text);
    }

    @Test
    void readsAnEvent() throws Exception {
        var message = new MQMessage();
        connection.accessQueue("SYSTEM.ADMIN.QMGR.EVENT", CMQC.MQOO_INPUT_AS_Q_DEF)
            .get(message, new MQGetMessageOptions());
        var event = new PCFMessage(message);
        assertEquals(CMQCFC.MQCFT_EVENT, event.getType());
        assertEquals(CMQC.MQRC_Q_MGR_ACTIVE, event.getReason());
        assertEquals(qm.name, event.getStringParameterValue(CMQC.MQCA_Q_MGR_NAME).trim());
    }
}
