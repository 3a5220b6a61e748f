// `quoin move`: moves or copies messages from one queue to another.
#include <fmt/core.h>

#include "cli/messaging/identifier.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/transfer/transfer.hpp"

namespace quoin::cli {
namespace {

class Move final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options = choice_.declare("Stop after this many messages");
        options.push_back({"TARGET", &target_, "Where they go", {}, Presence::required});
        options.push_back({"--copy", &copies_, "Leave the messages on QUEUE as well"});
        options_.declare(options);
        return {.name = "move",
                .summary = "Move or copy messages to another queue",
                .options = std::move(options),
                .details = R"(Messages keep their ids, context, properties, groups and segments.
However it ends, each message that it moves is on exactly one of the two queues.

Examples:
  quoin move ORDERS.BACKOUT ORDERS
  quoin move ORDERS ORDERS.EU --selector "region = 'EU'" --copy

Exit codes: 0 done, 1 failed or interrupted, 2 bad command line.)"};
    }

    int run() override {
        if (const auto read = choice_.read_identifiers(); !read) {
            return complain("move", read.error(), exit_misused);
        }
        const auto exit_code = connect(choice_.destination).and_then([&](const Session& session) {
            const Reading reading = copies_ ? Reading::browse : Reading::get_under_syncpoint;
            return Source::open(session, choice_, reading).and_then([&](Source source) {
                return open_target(session, source.queue()).map([&](const OpenObject& target) {
                    return move_all(session, source, target);
                });
            });
        });
        return exit_code ? *exit_code : complain("move", exit_code.error());
    }

private:
    [[nodiscard]] Result<OpenObject> open_target(const Session& session,
                                                 const OpenObject& source) const {
        auto target =
            open_queue(session, target_, MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT | MQOO_RESOLVE_LOCAL_Q);
        if (target && target->resolved_queue == source.resolved_queue) {
            return fail(fmt::format("{} and {} are the same queue, so this would never end",
                                    source.name, target_));
        }
        return target;
    }

    int move_all(const Session& session, Source& source, const OpenObject& target) const {
        Transfer transfer{session, options_, copies_ ? "Copied" : "Moved", copies_ ? 1 : 2};
        const auto put = [&](const Message& message) {
            return transfer.put(target, message.descriptor, message.body, MQPMO_SET_ALL_CONTEXT,
                                "message " + spell_identifier(message.descriptor.MsgId));
        };
        const auto pump = [&](std::int64_t limit) {
            return transfer.pump(source, choice_, limit, put, [&] { return transfer.commit(); });
        };
        Result<void> outcome = pump(choice_.count.value_or(INT64_MAX));
        if (!outcome && copies_) {
            outcome = both(outcome, transfer.commit());
        } else if (!outcome) {
            // The message that was refused has been got, and only the whole batch can go back. So
            // those before it are moved again, or a target with room for less would take none.
            const std::int64_t movable = transfer.batch().whole_count();
            transfer.back_out();
            source.abandon_message();
            if (movable > 0 && transfer.is_connected()) {
                outcome = both(outcome, pump(transfer.committed() + movable));
            }
        }
        return transfer.finish("move", outcome,
                               fmt::format("from {} to {}", choice_.queue, target_),
                               fmt::format("The rest are still on {}.", choice_.queue));
    }

    Choice choice_;
    std::string target_;
    bool copies_ = false;
    TransferOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> make_move() {
    return std::make_unique<Move>();
}

}  // namespace quoin::cli
