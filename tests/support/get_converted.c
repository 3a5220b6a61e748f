/* get_converted QUEUE BYTES: gets a whole message as UTF-8 into a buffer of that size, and prints
 * the reason code and the message's length. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmqc.h>

int main(int count, char** arguments) {
    if (count < 3) {
        return 2;
    }
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCHAR48 default_manager = "";
    MQCONN(default_manager, &connection, &completion, &reason);
    MQOD object = {MQOD_DEFAULT};
    MQHOBJ queue = MQHO_UNUSABLE_HOBJ;
    memcpy(object.ObjectName, arguments[1], strlen(arguments[1]));
    MQOPEN(connection, &object, MQOO_INPUT_SHARED, &queue, &completion, &reason);

    MQMD descriptor = {MQMD_DEFAULT};
    descriptor.Version = MQMD_VERSION_2;
    descriptor.CodedCharSetId = 1208;
    MQGMO options = {MQGMO_DEFAULT};
    options.Options = MQGMO_COMPLETE_MSG | MQGMO_CONVERT;
    const MQLONG room = (MQLONG)strtol(arguments[2], NULL, 10);
    char* const buffer = malloc((size_t)room);
    MQLONG length = 0;
    MQGET(connection, queue, &descriptor, &options, room, buffer, &length, &completion, &reason);
    printf("%d %d\n", (int)reason, (int)length);
    free(buffer);
    MQDISC(&connection, &completion, &reason);
    return 0;
}
