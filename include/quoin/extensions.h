/* What Quoin adds to the MQI. It needs no library beyond libmqm. */
#ifndef QUOIN_EXTENSIONS_H
#define QUOIN_EXTENSIONS_H

#include <cmqc.h>

/* A value for MQIA_TRIGGER_CONTROL in MQSET. It turns triggering off until the handle is closed or
 * its connection ends, in whatever way. A queue manager that does not know it gives reason 2075. */
#define QUOIN_TC_OFF_WHILE_OPEN 0x51540001

/* An option of MQCLOSE, for a program that gives up through no fault of its messages. If the unit
 * of work is then backed out, what it has got from this queue keeps the BackoutCount that it had.
 * A queue manager that does not know the option gives reason 2046. */
#define QUOIN_CO_EXCUSE_BACKOUT 0x40000000

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming): these are named as the MQI's own are. */

#define QUOIN_PUT 1
#define QUOIN_PUT1 2
#define QUOIN_GET 3
#define QUOIN_COMMIT 4

/* The arguments of one MQPUT, MQPUT1, MQGET or MQCMIT. Those that its verb lacks are ignored. */
typedef struct QUOIN_CALL {
    MQLONG Verb;
    MQHOBJ Hobj;
    PMQVOID ObjDesc;
    PMQVOID MsgDesc;
    PMQVOID Options;
    PMQVOID Buffer;
    MQLONG BufferLength;
    MQLONG DataLength;
    MQLONG CompCode;
    MQLONG Reason;
} QUOIN_CALL;

/* Makes the calls in order, up to the first that fails, in as few exchanges with the queue manager
 * as it can. Each has the results that it would have alone. But the arguments of all may be read
 * before the first is made, so no two may share a structure or a message handle.
 *
 * `done` is how many succeeded, with or without a warning. The warnings 2080 and 2003 count as
 * failures, since the get or commit did not happen. `completion` and `reason` are those of the
 * failure, or else of the first warning. After 2009, any of the rest may have been made. */
void QuoinChain(MQHCONN connection, MQLONG count, QUOIN_CALL* calls, PMQLONG done,
                PMQLONG completion, PMQLONG reason);

/* Gives 24 bytes for a MsgId without an exchange, so that one chain can put a request and get its
 * reply. */
void QuoinNewMsgId(MQHCONN connection, MQBYTE* identifier, PMQLONG completion, PMQLONG reason);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
