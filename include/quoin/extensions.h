/* What Quoin adds to the MQI. It needs no library beyond libmqm. */
#ifndef QUOIN_EXTENSIONS_H
#define QUOIN_EXTENSIONS_H

/* A value for MQIA_TRIGGER_CONTROL in MQSET. It turns triggering off until the handle is closed or
 * its connection ends, in whatever way. A queue manager that does not know it gives reason 2075. */
#define QUOIN_TC_OFF_WHILE_OPEN 0x51540001

/* An option of MQCLOSE, for a program that gives up through no fault of its messages. If the unit
 * of work is then backed out, what it has got from this queue keeps the BackoutCount that it had.
 * A queue manager that does not know the option gives reason 2046. */
#define QUOIN_CO_EXCUSE_BACKOUT 0x40000000

#endif
