// mqi_steady QUEUE-MANAGER QUEUE: a reconnectable client that commits a put every 5 ms, and prints
// an empty line for each commit that is confirmed. It goes on until it is killed.
#include <cstdio>
#include <span>
#include <thread>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

int main(int count, char** values) {
    using namespace quoin::bench;
    const std::span arguments{values, static_cast<std::size_t>(count)};
    if (arguments.size() != 3) {
        fail("usage: mqi_steady QUEUE-MANAGER QUEUE");
    }
    MQCHAR48 name;
    set_name(name, arguments[1]);
    MQCNO connecting = {MQCNO_DEFAULT};
    connecting.Options = MQCNO_RECONNECT;
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCONNX(name, &connecting, &connection, &completion, &reason);
    while (reason == MQRC_NONE || reason == MQRC_BACKED_OUT || reason == MQRC_CALL_INTERRUPTED) {
        MQOD queue = {MQOD_DEFAULT};
        set_name(queue.ObjectName, arguments[2]);
        MQMD descriptor = {MQMD_DEFAULT};
        descriptor.Persistence = MQPER_PERSISTENT;
        MQPMO options = {MQPMO_DEFAULT};
        options.Options = MQPMO_SYNCPOINT;
        MQPUT1(connection, &queue, &descriptor, &options, sizeof name, name, &completion, &reason);
        if (reason == MQRC_NONE) {
            MQCMIT(connection, &completion, &reason);
        }
        if (reason != MQRC_NONE) {
            MQLONG ignored = MQRC_NONE;
            MQBACK(connection, &completion, &ignored);
        } else if (std::puts("") < 0 || std::fflush(stdout) != 0) {
            break;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{5});
    }
    fail("a call gave reason " + std::to_string(reason));
}
