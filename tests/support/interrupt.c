// Preloaded into a tool, this stops it at a known point in its work, until SIGCONT.
//
//   INTERRUPT_AT_SYNC=N   Stop before the Nth fsync.
//   INTERRUPT_NO_PINS=1   Also pretend to place the locks that pin segments.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int descriptor) {
    static long count = 0;
    if (++count == strtol(getenv("INTERRUPT_AT_SYNC"), NULL, 10)) {
        raise(SIGSTOP);
    }
    return (int)syscall(SYS_fsync, descriptor);
}

int fcntl(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void* argument = va_arg(arguments, void*);
    va_end(arguments);
    if (command == F_OFD_SETLK && getenv("INTERRUPT_NO_PINS") != NULL) {
        return 0;
    }
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
}
