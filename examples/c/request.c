/* Sends each line of standard input as a request, and prints the replies in the same order.
 *
 * It is pipelined: up to WINDOW requests are out at once. Each reply is fetched by its CorrelId,
 * so replies may come in any order, and many requesters may share one reply queue. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"

#define WINDOW 100
#define REPLY_WAIT_MILLISECONDS 60000

typedef struct {
    MQHCONN connection;
    MQHOBJ requests;
    MQHOBJ replies;
    MQCHAR48 reply_queue;
} Requester;

/* Opening a model queue makes a queue of our own, whose name comes back in ObjectName. */
static void open_replies(Requester* requester, const char* name) {
    MQOD object = {MQOD_DEFAULT};
    MQLONG completion, reason;

    set_name(object.ObjectName, name);
    MQOPEN(requester->connection, &object, MQOO_INPUT_SHARED | MQOO_FAIL_IF_QUIESCING,
           &requester->replies, &completion, &reason);
    check(requester->connection, "MQOPEN", completion, reason);
    memcpy(requester->reply_queue, object.ObjectName, MQ_Q_NAME_LENGTH);
}

static void send_request(const Requester* requester, const Buffer* body, MQBYTE24 message_id) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    MQLONG completion, reason;

    descriptor.MsgType = MQMT_REQUEST;
    memcpy(descriptor.Format, MQFMT_STRING, MQ_FORMAT_LENGTH);
    memcpy(descriptor.ReplyToQ, requester->reply_queue, MQ_Q_NAME_LENGTH);
    options.Options = MQPMO_NO_SYNCPOINT | MQPMO_NEW_MSG_ID | MQPMO_FAIL_IF_QUIESCING;
    MQPUT(requester->connection, requester->requests, &descriptor, &options, body->length,
          body->data, &completion, &reason);
    check(requester->connection, "MQPUT", completion, reason);
    memcpy(message_id, descriptor.MsgId, MQ_MSG_ID_LENGTH);
}

static void print_reply(const Requester* requester, const MQBYTE24 request_id, Buffer* body) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQGMO options = {MQGMO_DEFAULT};

    memcpy(descriptor.CorrelId, request_id, MQ_CORREL_ID_LENGTH);
    options.Version = MQGMO_VERSION_2;
    options.MatchOptions = MQMO_MATCH_CORREL_ID;
    options.Options = MQGMO_SYNCPOINT | MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING;
    options.WaitInterval = REPLY_WAIT_MILLISECONDS;
    if (!get_message(requester->connection, requester->replies, &descriptor, &options, body)) {
        check(requester->connection, "Waiting for a reply", MQCC_FAILED, MQRC_NO_MSG_AVAILABLE);
    }
    if (!print_line(body)) {
        check(requester->connection, "Printing", MQCC_FAILED, MQRC_RESOURCE_PROBLEM);
    }
    commit(requester->connection);
}

int main(int argc, char** argv) {
    if (argc < 3 || argc > 4) {
        fputs("Usage: request REQUEST_QUEUE REPLY_QUEUE [QUEUE_MANAGER]\n", stderr);
        return EXIT_FAILURE;
    }
    Requester requester;
    requester.connection = connect_to(argc > 3 ? argv[3] : "");
    requester.requests = open_queue(requester.connection, argv[1], MQOO_OUTPUT);
    open_replies(&requester, argv[2]);

    MQBYTE24 awaited[WINDOW];
    size_t sent = 0;
    size_t answered = 0;
    Buffer line = {0};
    Buffer reply = {0};
    while (read_line(&line)) {
        if (sent - answered == WINDOW) {
            print_reply(&requester, awaited[answered++ % WINDOW], &reply);
        }
        send_request(&requester, &line, awaited[sent++ % WINDOW]);
    }
    while (answered < sent) {
        print_reply(&requester, awaited[answered++ % WINDOW], &reply);
    }

    free(line.data);
    free(reply.data);
    disconnect(requester.connection);
    return EXIT_SUCCESS;
}
