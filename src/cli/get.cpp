// `quoin get`: takes messages from a queue and prints them.
#include <fmt/core.h>

#include "cli/messaging/reader.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

constexpr int exit_too_few_messages = 3;

class Get final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options = options_.declare("Take this many messages, instead of one");
        options.push_back({"-a,--all", &all_, "Take messages until there are no more"});
        return {.name = "get",
                .summary = "Take messages from a queue and print them",
                .options = std::move(options),
                .details = R"(A message leaves the queue only once it has been written out.
An ID is 48 hexadecimal digits, or a text of up to 24 bytes.

Examples:
  quoin get DEV.QUEUE.1 --all
  quoin get REPLIES --correlation-id order-17 --wait 30
  quoin get SCANS --raw > scan.png

Exit codes: 0 done, 1 failed, 2 bad command line, 3 too few messages.)"};
    }

    int run() override {
        if (const auto read = options_.read_identifiers(); !read) {
            return complain("get", read.error(), exit_misused);
        }
        const auto taken = take_messages();
        if (!taken) {
            return complain("get", taken.error());
        }
        if (wants_all() || *taken == wanted()) {
            return 0;
        }
        const std::string found = *taken == 0 ? "no message" : fmt::format("only {}", *taken);
        return complain("get",
                        {fmt::format("found {} on {}: {}", found, options_.queue,
                                     describe({Reason::no_msg_available}))},
                        exit_too_few_messages);
    }

private:
    [[nodiscard]] bool wants_all() const { return all_ || (options_.follow && !options_.count); }

    [[nodiscard]] std::int64_t wanted() const {
        return options_.count.value_or(wants_all() ? INT64_MAX : 1);
    }

    /// Returns how many. After a failure, the session backs out the message in hand.
    Result<std::int64_t> take_messages() {
        const StandardOutput output;
        auto reader = MessageReader::open(options_, MessageReader::Mode::get_under_syncpoint);
        if (!reader) {
            return failure_of(reader);
        }
        std::int64_t taken = 0;
        for (; taken < wanted(); ++taken) {
            const auto message = reader->next();
            if (!message) {
                return failure_of(message);
            }
            if (!*message) {
                break;
            }
            if (const auto handed = hand_over(**message, *reader, output); !handed) {
                return fail(handed.error().message + "; the message stays on the queue");
            }
            if (const auto committed = reader->session().commit(); !committed) {
                return cannot("commit, so the last message printed may still be on the queue",
                              committed.error());
            }
        }
        return taken;
    }

    static Result<void> hand_over(const Message& message, const MessageReader& reader,
                                  const StandardOutput& output) {
        const bool is_persistent = message.descriptor.Persistence == MQPER_PERSISTENT;
        return reader.print(message, output)
            .and_then([&] { return output.await_reader(); })
            .and_then([&] { return is_persistent ? output.make_durable() : Result<void>{}; });
    }

    ReadOptions options_;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_get() {
    return std::make_unique<Get>();
}

}  // namespace quoin::cli
