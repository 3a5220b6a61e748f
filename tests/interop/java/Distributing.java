import com.ibm.mq.MQDistributionList;
import com.ibm.mq.MQDistributionListItem;
import com.ibm.mq.MQException;
import com.ibm.mq.MQGetMessageOptions;
import com.ibm.mq.MQMessage;
import com.ibm.mq.MQPutMessageOptions;
import com.ibm.mq.MQQueue;
import com.ibm.mq.MQQueueManager;
import com.ibm.mq.constants.CMQC;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The driver's command for distribution lists and reports, in the base classes. */
final class Distributing {
    private static final String REPORTS = "DEV.QUEUE.3";

    private Distributing() {}

    /**
     * Puts one message that asks for a COA to all the queues. It answers with each one's reason
     * code, or for one that succeeded, the feedback of the report on the identifier in its put
     * record.
     */
    static String run(MQQueueManager manager, String[] names) throws Exception {
        var items = new MQDistributionListItem[names.length];
        for (int index = 0; index < names.length; ++index) {
            items[index] = new MQDistributionListItem();
            items[index].queueName = names[index];
        }
        MQDistributionList list = manager.accessDistributionList(items, CMQC.MQOO_OUTPUT);
        var message = new MQMessage();
        message.format = CMQC.MQFMT_STRING;
        message.report = CMQC.MQRO_COA;
        message.replyToQueueName = REPORTS;
        message.writeString("to all");
        var options = new MQPutMessageOptions();
        options.recordFields = CMQC.MQPMRF_MSG_ID;
        try {
            list.put(message, options);
        } catch (MQException mixed) {
            if (mixed.getReason() != CMQC.MQRC_MULTIPLE_REASONS) {
                throw mixed;
            }
        }
        List<String> results = new ArrayList<>();
        MQQueue reports = manager.accessQueue(REPORTS, CMQC.MQOO_INPUT_SHARED);
        for (MQDistributionListItem item : items) {
            results.add(Integer.toString(
                item.reasonCode == 0 ? feedbackOn(item, reports) : item.reasonCode));
        }
        list.close();
        manager.disconnect();
        return String.join(" ", results);
    }

    private static int feedbackOn(MQDistributionListItem item, MQQueue reports) throws MQException {
        var report = new MQMessage();
        report.correlationId = item.messageId;
        reports.get(report, new MQGetMessageOptions());
        return Arrays.equals(report.correlationId, item.messageId) ? report.feedback : -1;
    }
}
