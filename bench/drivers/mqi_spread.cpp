// Puts messages at one queue manager while a getter at each of some others takes them, and prints
// how many seconds that took. Each message must come once, and whole.
#include <atomic>
#include <cstring>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t messages_a_commit = 32;

void fill_numbered(std::string& body, std::size_t number) {
    fill_body(body, number);
    std::memcpy(body.data(), &number, sizeof number);
}

class Spread {
public:
    Spread(bool persistent, std::size_t total, std::ptrdiff_t getters)
        : persistent_(persistent), seen_(total), connected_(getters + 1) {}

    void put_all(std::string_view queue_manager, std::string_view name) {
        const MqiConnection connection{queue_manager, persistent_};
        const MQHOBJ queue = connection.open(name, MQOO_OUTPUT);
        std::string body(message_size, '\0');
        connected_.arrive_and_wait();
        began_ = Clock::now();
        for (std::size_t number = 0; number < seen_.size(); ++number) {
            MQMD descriptor = {MQMD_DEFAULT};
            fill_numbered(body, number);
            connection.put(queue, descriptor, body);
            if ((number + 1) % messages_a_commit == 0) {
                connection.commit();
            }
        }
        connection.commit();
    }

    void get_share(std::string_view queue_manager, std::string_view name) {
        const MqiConnection connection{queue_manager, persistent_};
        const MQHOBJ queue = connection.open(name, MQOO_INPUT_SHARED);
        std::string buffer(message_size, '\0');
        connected_.arrive_and_wait();
        auto last_heard = Clock::now();
        for (std::size_t own = 0; got_ < seen_.size();) {
            MQMD descriptor = {MQMD_DEFAULT};
            if (const auto body = connection.get(queue, descriptor, buffer, responder_patience)) {
                count(*body);
                last_heard = Clock::now();
                if (++own % messages_a_commit == 0) {
                    connection.commit();
                }
            } else if (Clock::now() - last_heard > reply_patience) {
                fail(fmt::format("only {} messages came", got_.load()));
            }
        }
        connection.commit();
    }

    /// Requires that the getters have ended.
    [[nodiscard]] std::chrono::duration<double> elapsed() const { return ended_ - began_; }

private:
    void count(std::string_view body) {
        std::size_t number = 0;
        body.copy(reinterpret_cast<char*>(&number), sizeof number);
        std::string expected(message_size, '\0');
        fill_numbered(expected, number);
        if (number >= seen_.size() || body != expected || seen_[number].test_and_set()) {
            fail(fmt::format("message {} is damaged, or came twice", number));
        }
        if (++got_ == seen_.size()) {
            ended_ = Clock::now();
        }
    }

    bool persistent_;
    std::vector<std::atomic_flag> seen_;
    std::atomic<std::size_t> got_ = 0;
    std::latch connected_;
    Clock::time_point began_;
    Clock::time_point ended_;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    constexpr int first_host = 5;
    if (argc <= first_host) {
        fail("arguments: persistent|non-persistent MESSAGES QUEUE SOURCE HOST...");
    }
    Spread spread{std::string_view{argv[1]} == "persistent", parse_count(argv[2]),
                  argc - first_host};
    std::vector<std::jthread> getters;
    for (int host = first_host; host < argc; ++host) {
        getters.emplace_back([&, host] { spread.get_share(argv[host], argv[3]); });
    }
    spread.put_all(argv[4], argv[3]);
    getters.clear();
    fmt::print("{}\n", spread.elapsed().count());
}
