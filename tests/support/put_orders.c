/* put_orders QUEUE_MANAGER QUEUE [REPLY_QUEUE]: puts each line of standard input as a persistent
 * message, or request. All share one descriptor, so equal lines make identical messages. */
#include <stdio.h>
#include <string.h>

#include <cmqc.h>

int main(int count, char** arguments) {
    if (count < 3) {
        return 2;
    }
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCONN(arguments[1], &connection, &completion, &reason);
    char line[256];
    while (completion == MQCC_OK && fgets(line, sizeof line, stdin)) {
        MQOD object = {MQOD_DEFAULT};
        MQMD descriptor = {MQMD_DEFAULT};
        MQPMO options = {MQPMO_DEFAULT};
        memcpy(object.ObjectName, arguments[2], strlen(arguments[2]));
        memcpy(descriptor.Format, MQFMT_STRING, sizeof descriptor.Format);
        memset(descriptor.MsgId, 0x11, sizeof descriptor.MsgId);
        memcpy(descriptor.PutDate, "20300102", sizeof descriptor.PutDate);
        memcpy(descriptor.PutTime, "03040506", sizeof descriptor.PutTime);
        descriptor.Persistence = MQPER_PERSISTENT;
        if (count > 3) {
            descriptor.MsgType = MQMT_REQUEST;
            memcpy(descriptor.ReplyToQ, arguments[3], strlen(arguments[3]));
        }
        options.Options = MQPMO_SYNCPOINT | MQPMO_SET_ALL_CONTEXT;
        MQPUT1(connection, &object, &descriptor, &options, (MQLONG)strcspn(line, "\n"), line,
               &completion, &reason);
    }
    if (completion == MQCC_OK) {
        MQCMIT(connection, &completion, &reason);
    }
    if (completion != MQCC_OK) {
        fprintf(stderr, "reason %d\n", (int)reason);
        return 1;
    }
    MQDISC(&connection, &completion, &reason);
    return 0;
}
