/* Prints each message after its MsgId, priority and length, and leaves it on the queue. */
#include <stdio.h>
#include <stdlib.h>

#include "common.h"

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: browse QUEUE [QUEUE_MANAGER]\n", stderr);
        return EXIT_FAILURE;
    }
    MQHCONN connection = connect_to(argc > 2 ? argv[2] : "");
    MQHOBJ queue = open_queue(connection, argv[1], MQOO_BROWSE);

    MQGMO options = {MQGMO_DEFAULT};
    options.Options = MQGMO_BROWSE_NEXT | MQGMO_NO_WAIT | MQGMO_FAIL_IF_QUIESCING;

    Buffer body = {0};
    for (;;) {
        MQMD descriptor = {MQMD_DEFAULT};
        if (!get_message(connection, queue, &descriptor, &options, &body)) {
            break;
        }
        for (size_t i = 0; i < sizeof descriptor.MsgId; ++i) {
            printf("%02X", descriptor.MsgId[i]);
        }
        printf(" priority %d, %d bytes: ", (int)descriptor.Priority, (int)body.length);
        if (!print_line(&body)) {
            check(connection, "Printing", MQCC_FAILED, MQRC_RESOURCE_PROBLEM);
        }
    }

    free(body.data);
    disconnect(connection);
    return EXIT_SUCCESS;
}
