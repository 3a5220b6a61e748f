/* What the examples share: connecting, opening, reading lines and messages, and reporting a
 * failure. All of it is plain MQI, and none of it is particular to Quoin. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stddef.h>

#include <cmqc.h>

/* Memory that grows to fit. Start it as {0}, and free `data` at the end. */
typedef struct {
    char* data;
    size_t capacity;
    MQLONG length;
} Buffer;

/* If the verb failed: names the reason, backs out the unit of work and ends the program. */
void check(MQHCONN connection, const char* verb, MQLONG completion, MQLONG reason);

/* Copies a name into one of the MQI's 48-character fields, or ends the program. */
void set_name(MQCHAR48 field, const char* name);

/* An empty name means the default queue manager. With MQSERVER set, this connects over TCP. */
MQHCONN connect_to(const char* queue_manager);

MQHOBJ open_queue(MQHCONN connection, const char* name, MQLONG options);
void commit(MQHCONN connection);

/* Also closes the connection's queues. */
void disconnect(MQHCONN connection);

/* Reads a line of standard input, without its line end. Returns 0 at the end of the input. */
int read_line(Buffer* line);

/* Writes a body and a line end to standard output. Returns 0 if that fails. */
int print_line(const Buffer* body);

/* MQGET for a message of any length. Returns 0 if there is no message. */
int get_message(MQHCONN connection, MQHOBJ queue, MQMD* descriptor, MQGMO* options, Buffer* body);

#endif
