#include "cli/messaging/receiving.hpp"

#include <fmt/core.h>

namespace quoin::cli {

Option wait_option(std::optional<std::int64_t>& seconds) {
    return {"-w,--wait", Number{&seconds, 0, INT32_MAX / 1000}, "Wait this long for each message",
            "SECONDS"};
}

MQLONG wait_interval(std::optional<std::int64_t> seconds, MQLONG otherwise) {
    return seconds ? static_cast<MQLONG>(*seconds * 1000) : otherwise;
}

Result<std::int64_t> receive(const Session& session, MessageReader& reader, Reading reading,
                             MessagePrinter& printer, std::int64_t limit) {
    const auto take = [&](const Message& message) -> Result<void> {
        if (const auto handed = printer.hand_over(message); !handed) {
            return fail(handed.error().message + "; the message stays on the queue");
        }
        if (const auto committed = session.commit(); !committed) {
            return cannot("commit, so the last message printed may still be on the queue",
                          committed.error());
        }
        return {};
    };
    std::int64_t count = 0;
    for (; count < limit; ++count) {
        const auto message = reader.next();
        if (!message) {
            return failure_of(message);
        }
        if (!*message) {
            break;
        }
        const auto done = reading == Reading::browse ? printer.print(**message) : take(**message);
        if (!done) {
            return failure_of(done);
        }
    }
    return count;
}

int complain_of_too_few(std::string_view subcommand, std::int64_t found, std::string_view source) {
    const std::string number = found == 0 ? "no message" : fmt::format("only {}", found);
    return complain(
        subcommand,
        {fmt::format("found {} on {}: {}", number, source, describe({Reason::no_msg_available}))},
        exit_too_few_messages);
}

std::vector<Option> ReadOptions::declare(std::string_view count_help) {
    std::vector<Option> options = choice.declare(count_help);
    options.insert(options.end(),
                   {
                       wait_option(wait_seconds),
                       {"--follow", &follow, "Wait for messages without end"},
                       {"--complete", &complete, "Join each message's segments"},
                       {"--groups", &logical_order, "Read only whole groups, each in its order"},
                   });
    printing.declare(options);
    return options;
}

Result<void> ReadOptions::check(bool wants_all) {
    return choice.read_identifiers().and_then(
        [&] { return printing.check(wants_all || choice.count.value_or(1) > 1); });
}

Result<std::int64_t> ReadOptions::read(Reading reading, std::int64_t limit) const {
    const MQLONG options = (complete ? MQGMO_COMPLETE_MSG : 0) |
                           (logical_order ? MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE : 0);
    const MQLONG wait = wait_interval(wait_seconds, follow ? MQWI_UNLIMITED : 0);
    return connect(choice.destination).and_then([&](const Session& session) {
        return choice.open(session, reading, options, wait).and_then([&](MessageReader reader) {
            return MessagePrinter::open(printing).and_then([&](MessagePrinter printer) {
                return receive(session, reader, reading, printer, limit);
            });
        });
    });
}

}  // namespace quoin::cli
