/* Gets and prints messages until none has come for WAIT_MILLISECONDS (by default, 0).
 * A message leaves the queue only after it has been printed. */
#include <stdio.h>
#include <stdlib.h>

#include "common.h"

int main(int argc, char** argv) {
    char* rest = "";
    long wait = argc > 3 ? strtol(argv[3], &rest, 10) : 0;
    if (argc < 2 || argc > 4 || *rest != '\0' || wait < 0 || wait > 999999999) {
        fputs("Usage: get QUEUE [QUEUE_MANAGER [WAIT_MILLISECONDS]]\n", stderr);
        return EXIT_FAILURE;
    }
    MQHCONN connection = connect_to(argc > 2 ? argv[2] : "");
    MQHOBJ queue = open_queue(connection, argv[1], MQOO_INPUT_AS_Q_DEF);

    MQGMO options = {MQGMO_DEFAULT};
    options.Options = MQGMO_SYNCPOINT | MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING;
    options.WaitInterval = (MQLONG)wait;

    Buffer body = {0};
    for (;;) {
        MQMD descriptor = {MQMD_DEFAULT}; /* Fresh, or its MsgId would select the next message. */
        if (!get_message(connection, queue, &descriptor, &options, &body)) {
            break;
        }
        if (!print_line(&body)) {
            check(connection, "Printing", MQCC_FAILED, MQRC_RESOURCE_PROBLEM);
        }
        commit(connection);
    }

    free(body.data);
    disconnect(connection);
    return EXIT_SUCCESS;
}
