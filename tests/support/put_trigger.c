/* Puts standard input as a message of format MQTRIG: put_trigger QUEUE_MANAGER QUEUE. */
#include <stdio.h>
#include <string.h>

#include <cmqc.h>

int main(int count, char** arguments) {
    if (count != 3) {
        return 2;
    }
    MQTM body;
    const size_t length = fread(&body, 1, sizeof body, stdin);
    MQOD object = {MQOD_DEFAULT};
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    strncpy(object.ObjectName, arguments[2], sizeof object.ObjectName - 1);
    memcpy(descriptor.Format, MQFMT_TRIGGER, sizeof descriptor.Format);

    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCONN(arguments[1], &connection, &completion, &reason);
    MQPUT1(connection, &object, &descriptor, &options, (MQLONG)length, &body, &completion, &reason);
    const int has_failed = completion != MQCC_OK;
    MQDISC(&connection, &completion, &reason);
    return has_failed;
}
