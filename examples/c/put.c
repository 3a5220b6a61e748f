/* Puts each line of standard input as a persistent message. All arrive, or none. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: put QUEUE [QUEUE_MANAGER]\n", stderr);
        return EXIT_FAILURE;
    }
    MQHCONN connection = connect_to(argc > 2 ? argv[2] : "");
    MQHOBJ queue = open_queue(connection, argv[1], MQOO_OUTPUT);

    Buffer line = {0};
    while (read_line(&line)) {
        MQMD descriptor = {MQMD_DEFAULT};
        MQPMO options = {MQPMO_DEFAULT};
        MQLONG completion, reason;

        memcpy(descriptor.Format, MQFMT_STRING, MQ_FORMAT_LENGTH);
        descriptor.Persistence = MQPER_PERSISTENT;
        options.Options = MQPMO_SYNCPOINT | MQPMO_NEW_MSG_ID | MQPMO_FAIL_IF_QUIESCING;
        MQPUT(connection, queue, &descriptor, &options, line.length, line.data, &completion,
              &reason);
        check(connection, "MQPUT", completion, reason);
    }
    commit(connection);

    free(line.data);
    disconnect(connection);
    return EXIT_SUCCESS;
}
