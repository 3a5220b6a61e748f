// `amqsget` and `amqsgetc`: take and print messages until none has come for 15 seconds.
#include <fmt/core.h>

#include "cli/messaging/content.hpp"
#include "cli/samples/sample.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

constexpr MQLONG wait_milliseconds = 15'000;

class GetSample final : public Sample {
public:
    explicit GetSample(std::string_view name) : Sample(name) {}

    Usage usage() override {
        return usage_with(
            "Take and print messages", open_and_close_options(),
            "It ends when none has come for 15 seconds. A failure to open or get is "
            "printed, and the\nexit code is still 0: 'quoin get' suits scripts better.");
    }

private:
    [[nodiscard]] std::string_view greeting() const override { return "Sample AMQSGET0 start\n"; }

    int use(const Session& session) override {
        if (auto queue = open(session, queue_descriptor(queue_name()), MQOO_INPUT_AS_Q_DEF)) {
            MessageReader reader{*queue, MQGMO_SYNCPOINT, wait_milliseconds};
            while (take_one(session, reader)) {
            }
            close(*queue);
        } else {
            print("unable to open queue for input\n");
        }
        print("Sample AMQSGET0 end\n");
        return 0;
    }

    /// Says whether to go on. The session backs out a message that is not committed.
    bool take_one(const Session& session, MessageReader& reader) {
        const auto message = reader.get();
        if (!message) {
            report("MQGET", message.error());
            return false;
        }
        if (!*message) {
            print("no more messages\n");
            return false;
        }
        if (!show(**message)) {
            return false;
        }
        const auto committed = session.commit();
        if (!committed) {
            report("MQCMIT", committed.error());
        }
        return committed.has_value();
    }

    /// It does not wait for a pipe's reader, which may be a script that reads only afterwards.
    bool show(const Message& message) {
        Content content{message};
        if (const auto converted = content.convert_to_utf8(); !converted) {
            report("MQGET", converted.error());
        }
        if (!print(fmt::format("message <{}>\n", content.body()))) {
            return false;
        }
        const bool is_persistent = message.descriptor.Persistence == MQPER_PERSISTENT;
        const auto safe = is_persistent ? output().make_durable() : Result<void>{};
        if (!safe) {
            give_up(safe.error());
        }
        return safe.has_value();
    }
};

}  // namespace

std::unique_ptr<Subcommand> make_amqsget() {
    return std::make_unique<GetSample>("amqsget");
}

std::unique_ptr<Subcommand> make_amqsgetc() {
    return std::make_unique<GetSample>("amqsgetc");
}

}  // namespace quoin::cli
