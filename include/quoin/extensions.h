/* What Quoin adds to the MQI. It needs no library beyond libmqm. */
#ifndef QUOIN_EXTENSIONS_H
#define QUOIN_EXTENSIONS_H

/* A value for MQIA_TRIGGER_CONTROL in MQSET. It turns triggering off until the handle is closed or
 * its connection ends, in whatever way. A queue manager that does not know it gives reason 2075. */
#define QUOIN_TC_OFF_WHILE_OPEN 0x51540001

#endif
