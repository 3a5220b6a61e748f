// Stands for an application that is served beside other work. It puts and gets one message at a
// steady pace until its input ends. Then it prints, for each, when it was due and how long it took.
#include <array>
#include <cstdio>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Long enough for two commits on a busy disk, so that the probe is not held up by itself.
constexpr std::chrono::milliseconds interval{5};

struct Sample {
    Clock::time_point due;
    Clock::duration taken;
};

void put_and_get(const MqiConnection& connection, MQHOBJ queue, std::string_view body) {
    MQMD descriptor = {MQMD_DEFAULT};
    connection.put(queue, descriptor, body);
    connection.commit();
    std::array<char, message_size> buffer{};
    if (connection.get(queue, descriptor, buffer, {}) != body) {
        fail("the probe's message is missing or damaged");
    }
    connection.commit();
}

std::vector<Sample> probe(const MqiConnection& connection, MQHOBJ queue,
                          const std::stop_token& stop) {
    std::string body(message_size, '\0');
    fill_body(body, 0);
    std::vector<Sample> samples;
    for (Clock::time_point due = Clock::now(); !stop.stop_requested(); due += interval) {
        // A stall counts against every message that it delays. Our own oversleeping does not.
        if (Clock::now() < due) {
            std::this_thread::sleep_until(due);
            due = Clock::now();
        }
        put_and_get(connection, queue, body);
        samples.push_back({due, Clock::now() - due});
    }
    return samples;
}

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    if (argc != 4) {
        fail("arguments: QUEUE_MANAGER QUEUE PERSISTENT(0|1)");
    }
    const std::jthread prober{[&](const std::stop_token& stop) {
        const MqiConnection connection{argv[1], parse_count(argv[3]) != 0};
        const MQHOBJ queue = connection.open(argv[2], MQOO_OUTPUT | MQOO_INPUT_SHARED);
        for (const auto& [due, taken] : probe(connection, queue, stop)) {
            fmt::print("{} {}\n", Seconds{due.time_since_epoch()}.count(), Seconds{taken}.count());
        }
    }};
    while (std::getchar() != EOF) {
    }
}
