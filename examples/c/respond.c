/* Answers each request with its text in upper case, until it is stopped.
 *
 * The get and the reply are one unit of work, so no crash loses a request or answers it twice.
 * A request that cannot be answered stays on the queue and ends the program; a real service would
 * move it aside once its BackoutCount has grown. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

static void send_reply(MQHCONN connection, const MQMD* request, const Buffer* body) {
    MQOD destination = {MQOD_DEFAULT};
    MQMD reply = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    MQLONG completion, reason;

    memcpy(destination.ObjectName, request->ReplyToQ, MQ_Q_NAME_LENGTH);
    memcpy(destination.ObjectQMgrName, request->ReplyToQMgr, MQ_Q_MGR_NAME_LENGTH);
    memcpy(reply.CorrelId, request->MsgId, MQ_CORREL_ID_LENGTH);
    memcpy(reply.Format, request->Format, MQ_FORMAT_LENGTH);
    reply.MsgType = MQMT_REPLY;
    reply.CodedCharSetId = request->CodedCharSetId;
    reply.Persistence = request->Persistence;
    reply.Priority = request->Priority;
    options.Options = MQPMO_SYNCPOINT | MQPMO_NEW_MSG_ID;
    MQPUT1(connection, &destination, &reply, &options, body->length, body->data, &completion,
           &reason);
    check(connection, "MQPUT1", completion, reason);
}

int main(int argc, char** argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: respond QUEUE [QUEUE_MANAGER]\n", stderr);
        return EXIT_FAILURE;
    }
    MQHCONN connection = connect_to(argc > 2 ? argv[2] : "");
    MQHOBJ queue = open_queue(connection, argv[1], MQOO_INPUT_SHARED);

    MQGMO options = {MQGMO_DEFAULT};
    options.Options = MQGMO_SYNCPOINT | MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING;
    options.WaitInterval = MQWI_UNLIMITED;

    Buffer body = {0};
    for (;;) {
        MQMD request = {MQMD_DEFAULT};
        if (get_message(connection, queue, &request, &options, &body)) {
            for (MQLONG i = 0; i < body.length; ++i) {
                body.data[i] = (char)toupper((unsigned char)body.data[i]);
            }
            send_reply(connection, &request, &body);
            commit(connection);
        }
    }
}
