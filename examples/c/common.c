#define _POSIX_C_SOURCE 200809L

#include "common.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmqstrc.h>

void check(MQHCONN connection, const char* verb, MQLONG completion, MQLONG reason) {
    if (completion != MQCC_FAILED) {
        return;
    }
    fprintf(stderr, "%s failed with reason %d (%s)\n", verb, (int)reason, MQRC_STR(reason));
    if (connection != MQHC_UNUSABLE_HCONN) {
        MQBACK(connection, &completion, &reason); /* MQDISC alone would commit. */
        MQDISC(&connection, &completion, &reason);
    }
    exit(EXIT_FAILURE);
}

void set_name(MQCHAR48 field, const char* name) {
    if (strlen(name) > sizeof(MQCHAR48)) {
        fprintf(stderr, "The name %s is longer than 48 characters\n", name);
        exit(EXIT_FAILURE);
    }
    memset(field, ' ', sizeof(MQCHAR48));
    memcpy(field, name, strlen(name));
}

MQHCONN connect_to(const char* queue_manager) {
    MQCHAR48 name;
    MQHCONN connection;
    MQLONG completion, reason;

    set_name(name, queue_manager);
    MQCONN(name, &connection, &completion, &reason);
    check(MQHC_UNUSABLE_HCONN, "MQCONN", completion, reason);
    return connection;
}

MQHOBJ open_queue(MQHCONN connection, const char* name, MQLONG options) {
    MQOD object = {MQOD_DEFAULT};
    MQHOBJ queue;
    MQLONG completion, reason;

    set_name(object.ObjectName, name);
    MQOPEN(connection, &object, options | MQOO_FAIL_IF_QUIESCING, &queue, &completion, &reason);
    check(connection, "MQOPEN", completion, reason);
    return queue;
}

void commit(MQHCONN connection) {
    MQLONG completion, reason;

    MQCMIT(connection, &completion, &reason);
    /* A unit of work that was backed out instead may come back as a mere warning. */
    check(connection, "MQCMIT", reason == MQRC_BACKED_OUT ? MQCC_FAILED : completion, reason);
}

void disconnect(MQHCONN connection) {
    MQLONG completion, reason;

    MQDISC(&connection, &completion, &reason);
    check(MQHC_UNUSABLE_HCONN, "MQDISC", completion, reason);
}

int read_line(Buffer* line) {
    ssize_t length = getline(&line->data, &line->capacity, stdin);

    if (length < 0 && feof(stdin)) {
        return 0;
    }
    if (length < 0 || length > INT_MAX) {
        fputs("Cannot read a line of the input\n", stderr);
        exit(EXIT_FAILURE);
    }
    if (length > 0 && line->data[length - 1] == '\n') {
        length -= length > 1 && line->data[length - 2] == '\r' ? 2 : 1;
    }
    line->length = (MQLONG)length;
    return 1;
}

int print_line(const Buffer* body) {
    size_t length = (size_t)body->length;

    return (length == 0 || fwrite(body->data, 1, length, stdout) == length) &&
           putchar('\n') != EOF && fflush(stdout) == 0;
}

int get_message(MQHCONN connection, MQHOBJ queue, MQMD* descriptor, MQGMO* options, Buffer* body) {
    const MQMD wanted = *descriptor;
    size_t needed = 4096;
    MQLONG completion, reason;

    /* A message that does not fit stays where it is, and MQGET tells its length. */
    do {
        if (body->capacity < needed) {
            free(body->data);
            body->data = malloc(needed);
            body->capacity = needed;
        }
        if (body->data == NULL) {
            check(connection, "malloc", MQCC_FAILED, MQRC_STORAGE_NOT_AVAILABLE);
        }
        *descriptor = wanted;
        MQGET(connection, queue, descriptor, options, (MQLONG)body->capacity, body->data,
              &body->length, &completion, &reason);
        needed = (size_t)body->length;
    } while (reason == MQRC_TRUNCATED_MSG_FAILED);

    if (reason == MQRC_NO_MSG_AVAILABLE) {
        return 0;
    }
    check(connection, "MQGET", completion, reason);
    return 1;
}
