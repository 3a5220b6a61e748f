// Opens each queue for output twice, and prints a line with the microseconds that each open took.
#include <fmt/core.h>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

int main(int argc, char** argv) {
    using namespace quoin::bench;
    if (argc < 3) {
        fail("arguments: QUEUE_MANAGER QUEUE...");
    }
    const MqiConnection connection{argv[1], false};
    const auto time_open = [&](const char* queue) {
        const auto began = std::chrono::steady_clock::now();
        connection.open(queue, MQOO_OUTPUT);
        const auto elapsed = std::chrono::steady_clock::now() - began;
        return std::chrono::duration<double, std::micro>{elapsed}.count();
    };
    for (const char* queue : std::span{argv + 2, argv + argc}) {
        const double first = time_open(queue);
        fmt::print("{} {}\n", first, time_open(queue));
    }
}
