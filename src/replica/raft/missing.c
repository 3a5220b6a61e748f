/* Takes the place of shim.c where the library is not installed. */
#include <stddef.h>

#include "replica/raft/shim.h"

const struct RaftShim* raft_shim(void) {
    return NULL;
}
