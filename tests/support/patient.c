/* An application that stays connected, for tests of how a queue manager stops.
 *
 *   patient QM QUEUE hold    gets a message under syncpoint; commits when standard input ends
 *   patient QM QUEUE wait    waits for a message for ever, outside syncpoint
 *   patient QM QUEUE polite  the same, but fails if the queue manager is quiescing
 *
 * It prints `ready` before it waits, and then the reason code of the call that ended the wait. */
#include <stdio.h>
#include <string.h>

#include <cmqc.h>

int main(int count, char** arguments) {
    if (count != 4) {
        return 2;
    }
    const int holds = strcmp(arguments[3], "hold") == 0;
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQHOBJ queue = MQHO_NONE;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQLONG length = 0;
    MQOD object = {MQOD_DEFAULT};
    MQMD descriptor = {MQMD_DEFAULT};
    MQGMO options = {MQGMO_DEFAULT};
    char body[1000];

    strncpy(object.ObjectName, arguments[2], sizeof object.ObjectName - 1);
    MQCONN(arguments[1], &connection, &completion, &reason);
    MQOPEN(connection, &object, MQOO_INPUT_SHARED, &queue, &completion, &reason);
    options.WaitInterval = MQWI_UNLIMITED;
    options.Options = holds ? MQGMO_SYNCPOINT : MQGMO_WAIT | MQGMO_NO_SYNCPOINT;
    if (strcmp(arguments[3], "polite") == 0) {
        options.Options |= MQGMO_FAIL_IF_QUIESCING;
    }
    if (holds) {
        MQGET(connection, queue, &descriptor, &options, sizeof body, body, &length, &completion,
              &reason);
    }
    puts(reason == MQRC_NONE ? "ready" : "failed");
    fflush(stdout);

    if (holds) {
        while (getchar() != EOF) {
        }
        MQDISC(&connection, &completion, &reason);
    } else {
        MQGET(connection, queue, &descriptor, &options, sizeof body, body, &length, &completion,
              &reason);
    }
    printf("%d\n", (int)reason);
    return 0;
}
