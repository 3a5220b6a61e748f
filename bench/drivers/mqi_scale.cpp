// One piece of work at a size that is given. Each checks what it gets, and prints the seconds that
// its timed part took.
#include <array>
#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <random>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t messages_a_commit = 1000;

struct Task {
    std::string_view queue_manager;
    /// A queue, the start of queues' names, or a topic.
    std::string_view name;
    std::size_t count;
    /// Of a message, or the number of operations.
    std::size_t size;
};

Clock::duration time_of(const auto& work) {
    const Clock::time_point start = Clock::now();
    work();
    return Clock::now() - start;
}

MQMD correlated(std::uint64_t number) {
    MQMD descriptor = {MQMD_DEFAULT};
    fill_body({reinterpret_cast<char*>(descriptor.CorrelId), sizeof descriptor.CorrelId}, number);
    return descriptor;
}

/// Runs `step(number, body)` for each of the task's messages, in units of work.
Clock::duration in_bulk(const MqiConnection& connection, const Task& task, const auto& step) {
    std::string body(task.size, '\0');
    Clock::duration spent{};
    for (std::size_t number = 0; number < task.count; ++number) {
        fill_body(body, number);
        spent += time_of([&] {
            step(number, body);
            if ((number + 1) % messages_a_commit == 0 || number + 1 == task.count) {
                connection.commit();
            }
        });
    }
    return spent;
}

Clock::duration fill(const Task& task) {
    const MqiConnection connection{task.queue_manager, true};
    const MQHOBJ queue = connection.open(task.name, MQOO_OUTPUT);
    return in_bulk(connection, task, [&](std::size_t number, std::string_view body) {
        MQMD descriptor = correlated(number);
        connection.put(queue, descriptor, body);
    });
}

Clock::duration drain(const Task& task) {
    const MqiConnection connection{task.queue_manager, true};
    const MQHOBJ queue = connection.open(task.name, MQOO_INPUT_SHARED);
    std::string buffer(task.size, '\0');
    return in_bulk(connection, task, [&](std::size_t number, std::string_view body) {
        MQMD descriptor = {MQMD_DEFAULT};
        if (connection.get(queue, descriptor, buffer, {}) != body) {
            fail(fmt::format("message {} is missing or damaged", number));
        }
    });
}

/// Leaves every fourth of those that `fill` has put, and so leaves the log's segments sparse.
Clock::duration thin(const Task& task) {
    const MqiConnection connection{task.queue_manager, true};
    const MQHOBJ queue = connection.open(task.name, MQOO_INPUT_SHARED);
    std::string buffer(task.size, '\0');
    return in_bulk(connection, task, [&](std::size_t number, std::string_view body) {
        MQMD descriptor = correlated(number);
        if (number % 4 != 0 && connection.get(queue, descriptor, buffer, {}) != body) {
            fail(fmt::format("message {} is missing or damaged", number));
        }
    });
}

/// Passes persistent messages through the queue at a steady pace, so that the log moves on.
Clock::duration churn(const Task& task) {
    const MqiConnection connection{task.queue_manager, true};
    const MQHOBJ queue = connection.open(task.name, MQOO_OUTPUT | MQOO_INPUT_SHARED);
    std::string buffer(task.size, '\0');
    return in_bulk(connection, task, [&](std::size_t, std::string_view body) {
        MQMD descriptor = {MQMD_DEFAULT};
        connection.put(queue, descriptor, body);
        connection.commit();
        if (connection.get(queue, descriptor, buffer, {}) != body) {
            fail("a passing message is missing or damaged");
        }
        connection.commit();
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    });
}

/// Gets by CorrelId. Each message has just been put, so that its body is in memory.
Clock::duration seek(const Task& task) {
    const MqiConnection connection{task.queue_manager, false};
    const MQHOBJ queue = connection.open(task.name, MQOO_OUTPUT | MQOO_INPUT_SHARED);
    std::string body(task.size, 'x');
    std::string buffer = body;
    Clock::duration spent{};
    for (std::size_t number = 0; number < task.count; ++number) {
        MQMD put = correlated(UINT32_MAX + number);
        MQMD wanted = put;
        connection.put(queue, put, body);
        spent += time_of([&] {
            if (connection.get(queue, wanted, buffer, {}) != body) {
                fail("a message was not found by its CorrelId");
            }
        });
    }
    return spent;
}

/// Opens, puts to, gets from and closes `size` of the `count` queues, at random.
Clock::duration visit(const Task& task) {
    const MqiConnection connection{task.queue_manager, false};
    std::mt19937_64 random{task.count};
    std::array<char, MQ_Q_NAME_LENGTH> buffer{};
    return time_of([&] {
        for (std::size_t done = 0; done < task.size; ++done) {
            const std::string name = fmt::format("{}{}", task.name, random() % task.count);
            const MQHOBJ queue = connection.open(name, MQOO_OUTPUT | MQOO_INPUT_SHARED);
            MQMD descriptor = {MQMD_DEFAULT};
            connection.put(queue, descriptor, name);
            if (connection.get(queue, descriptor, buffer, {}) != name) {
                fail("a message came from the wrong queue");
            }
            connection.close(queue);
        }
    });
}

/// Publishes `size` messages to `count` subscribers. Only the publishing is timed.
Clock::duration publish(const Task& task) {
    const MqiConnection connection{task.queue_manager, false};
    std::vector<MQHOBJ> queues(task.count);
    for (MQHOBJ& queue : queues) {
        queue = connection.subscribe(task.name);
    }
    const MQHOBJ topic = connection.open_topic(task.name);
    std::string body(message_size, '\0');
    std::string buffer = body;
    Clock::duration spent{};
    for (std::size_t number = 0; number < task.size; ++number) {
        fill_body(body, number);
        MQMD descriptor = {MQMD_DEFAULT};
        spent += time_of([&] { connection.put(topic, descriptor, body); });
        for (const MQHOBJ queue : queues) {
            descriptor = {MQMD_DEFAULT};
            if (connection.get(queue, descriptor, buffer, {}) != body) {
                fail("a subscriber has missed a publication");
            }
        }
    }
    return spent;
}

/// Holds connections, each with the queue open, until its input ends.
Clock::duration idle(const Task& task) {
    std::list<MqiConnection> connections;
    const Clock::duration spent = time_of([&] {
        while (connections.size() < task.count) {
            connections.emplace_back(task.queue_manager, false).open(task.name, MQOO_OUTPUT);
        }
    });
    std::puts("connected");
    std::fflush(stdout);
    while (std::getchar() != EOF) {
    }
    return spent;
}

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    const std::map<std::string_view, Clock::duration (*)(const Task&)> kinds{
        {"fill", fill}, {"drain", drain}, {"thin", thin},       {"churn", churn},
        {"seek", seek}, {"visit", visit}, {"publish", publish}, {"idle", idle}};
    if (argc != 6 || !kinds.contains(argv[1])) {
        fail("arguments: KIND QUEUE_MANAGER NAME COUNT SIZE");
    }
    const auto spent =
        kinds.at(argv[1])({argv[2], argv[3], parse_count(argv[4]), parse_count(argv[5])});
    fmt::print("{}\n", std::chrono::duration<double>(spent).count());
}
