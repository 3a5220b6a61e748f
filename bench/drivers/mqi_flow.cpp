// Puts and gets persistent messages in bulk. The body of the Nth message depends only on N, so
// that one run can check, byte for byte, what an earlier run left on the queue.
#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr std::size_t messages_a_commit = 32;

class Flow {
public:
    Flow(std::string_view queue_manager, std::string_view queue, MQLONG options, std::size_t size)
        : connection_(queue_manager, true),
          queue_(connection_.open(queue, options)),
          body_(size, '\0'),
          buffer_(size, '\0') {}

    void put_until(std::size_t total) {
        for (; put_ < total; ++put_) {
            MQMD descriptor = {MQMD_DEFAULT};
            fill_body(body_, put_);
            connection_.put(queue_, descriptor, body_);
        }
        connection_.commit();
    }

    void get_until(std::size_t total) {
        for (; got_ < total; ++got_) {
            MQMD descriptor = {MQMD_DEFAULT};
            fill_body(body_, got_);
            if (connection_.get(queue_, descriptor, buffer_, {}) != body_) {
                fail(fmt::format("message {} is missing or damaged", got_));
            }
        }
        connection_.commit();
    }

private:
    MqiConnection connection_;
    MQHOBJ queue_;
    std::string body_;
    std::string buffer_;
    std::size_t put_ = 0;
    std::size_t got_ = 0;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    if (argc != 6) {
        fail("arguments: QUEUE_MANAGER QUEUE MESSAGE_BYTES PUTS GETS");
    }
    const std::size_t puts = parse_count(argv[4]);
    const std::size_t gets = parse_count(argv[5]);
    // A remote queue cannot be opened for input.
    Flow flow(argv[1], argv[2], MQOO_OUTPUT | (gets > 0 ? MQOO_INPUT_SHARED : 0),
              parse_count(argv[3]));
    for (std::size_t done = 0; done < std::max(puts, gets); done += messages_a_commit) {
        flow.put_until(std::min(puts, done + messages_a_commit));
        flow.get_until(std::min(gets, done + messages_a_commit));
    }
}
