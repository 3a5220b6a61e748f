// `amqsput` and `amqsputc`: put each line of standard input, up to an empty one.
#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/samples/sample.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"

namespace quoin::cli {
namespace {

constexpr std::size_t longest_line = 100 * 1024 * 1024;

class PutSample final : public Sample {
public:
    explicit PutSample(std::string_view name) : Sample(name) {}

    Usage usage() override {
        std::vector<Option> more = open_and_close_options();
        more.push_back({"OWNER", &owner_, "The queue manager that owns the queue"});
        more.push_back({"DYNAMIC", &dynamic_name_, "The name of the queue that a model makes"});
        return usage_with("Put each line of standard input", more,
                          "An empty line ends the input. A failure to open or put is printed, and "
                          "the exit code is\nstill 0: 'quoin put' suits scripts better.");
    }

private:
    [[nodiscard]] std::string_view greeting() const override { return "Sample AMQSPUT0 start\n"; }

    int use(const Session& session) override {
        print(fmt::format("target queue is {}\n", queue_name()));
        if (auto queue = open(session, target(), MQOO_OUTPUT)) {
            const auto read = Input::open("-").and_then([&](Input input) {
                return input.for_each_line(longest_line, [&](const std::string& line) {
                    return Result<bool>{!line.empty() && put(*queue, line)};
                });
            });
            if (!read) {
                give_up(read.error());
            }
            close(*queue);
        } else {
            print("unable to open queue for output\n");
        }
        print("Sample AMQSPUT0 end\n");
        return 0;
    }

    [[nodiscard]] Outcome<MQOD> target() const {
        if (owner_.size() > MQ_Q_MGR_NAME_LENGTH || dynamic_name_.size() > MQ_Q_NAME_LENGTH) {
            return refuse(Reason::od_error, "a name has 48 characters at most");
        }
        return queue_descriptor(queue_name()).map([&](MQOD object) {
            pad_into(object.ObjectQMgrName, owner_);
            if (!dynamic_name_.empty()) {
                pad_into(object.DynamicQName, dynamic_name_);
            }
            return object;
        });
    }

    bool put(const OpenObject& queue, std::string_view line) {
        MQMD descriptor = {MQMD_DEFAULT};
        pad_into(descriptor.Format, MQFMT_STRING);
        const auto done = queue.put(descriptor, line, MQPMO_NO_SYNCPOINT);
        if (!done) {
            report("MQPUT", done.error());
        }
        return done.has_value();
    }

    std::string owner_;
    std::string dynamic_name_;
};

}  // namespace

std::unique_ptr<Subcommand> make_amqsput() {
    return std::make_unique<PutSample>("amqsput");
}

std::unique_ptr<Subcommand> make_amqsputc() {
    return std::make_unique<PutSample>("amqsputc");
}

}  // namespace quoin::cli
