// `quoin load`: puts the messages of a file, in the format of IBM's dmpmqmsg, on a queue.
#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"
#include "cli/transfer/transfer.hpp"
#include "dump/reader.hpp"

namespace quoin::cli {
namespace {

class Load final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options{
            {"QUEUE", &queue_, "The queue, in its own letter case", {}, Presence::required},
            {"FILE", &path_, "The dump; - is standard input", {}, Presence::required},
            manager_option(destination_),
            {"--skip", Number{&skip_, 0, INT64_MAX}, "Pass over the file's first N messages", "N"},
            {"--check", &checks_only_, "Only read the file, and put nothing"},
            {"--new-context", &wants_new_context_,
             "Put as this user and now, not as the file says"},
        };
        options_.declare(options);
        return {.name = "load",
                .summary = "Put the messages of a dump on a queue",
                .options = std::move(options),
                .details = R"(It reads what 'quoin dump', IBM's dmpmqmsg and qload write.
If it stops early, it says how many messages were loaded, and how to go on from there.

Examples:
  quoin load ORDERS orders.dump
  zcat orders.dump.gz | quoin load ORDERS -

Exit codes: 0 done, 1 failed or interrupted, 2 bad command line.)"};
    }

    int run() override {
        const auto exit_code = Input::open(path_).and_then(
            [&](Input input) { return checks_only_ ? check(input) : load(input); });
        return exit_code ? *exit_code : complain("load", exit_code.error());
    }

private:
    Result<int> check(Input& input) {
        return for_each_message(input, [](const dump::Message&) { return Result<void>{}; })
            .and_then([&] {
                return StandardOutput{}.write(fmt::format(
                    "{} has {}, and no fault.\n", input.name(), counted_messages(messages_read_)));
            })
            .map([] { return 0; });
    }

    Result<int> load(Input& input) {
        const MQLONG options = MQOO_OUTPUT | (wants_new_context_ ? 0 : MQOO_SET_ALL_CONTEXT);
        return connect(destination_).and_then([&](const Session& session) {
            return open_queue(session, queue_, options).map([&](const OpenObject& queue) {
                return load_all(input, session, queue);
            });
        });
    }

    int load_all(Input& input, const Session& session, const OpenObject& queue) {
        Transfer transfer{session, options_, "Loaded", 1};
        const std::int64_t size = input.size().value_or(0);
        const auto put = [&](const dump::Message& message) {
            const bool sets_context = message.has_context && !wants_new_context_;
            return transfer.check_interruption()
                .and_then([&] {
                    return transfer.put(
                        queue, message.descriptor, message.data,
                        sets_context ? MQPMO_SET_ALL_CONTEXT : MQPMO_DEFAULT_CONTEXT,
                        fmt::format("message {}, from line {},", messages_read_, message.line));
                })
                .and_then([&] {
                    transfer.add(message.descriptor, message.data.size());
                    if (size > 0) {
                        transfer.set_percent_done(100 * bytes_read_ / size);
                    }
                    return transfer.batch().is_full() ? transfer.commit() : Result<void>{};
                });
        };
        // What came before a fault is committed, so that --skip can go on from the fault itself.
        const Result<void> read = for_each_message(input, put);
        const Result<void> outcome = both(read, transfer.commit());
        const std::int64_t done = skip_.value_or(0) + transfer.committed();
        return transfer.finish("load", outcome, fmt::format("from {} to {}", input.name(), queue_),
                               done == 0
                                   ? "Begin again from its start."
                                   : fmt::format("To go on from there, use --skip {}.", done));
    }

    Result<void> for_each_message(Input& input,
                                  absl::FunctionRef<Result<void>(const dump::Message&)> use) {
        dump::Reader reader;
        for (bool at_end = false; !at_end && !reader.fault();) {
            const auto bytes = input.read_some();
            if (!bytes) {
                return failure_of(bytes);
            }
            at_end = bytes->empty();
            bytes_read_ += std::ssize(*bytes);
            for (const dump::Message& message : at_end ? reader.finish() : reader.read(*bytes)) {
                const bool is_skipped = ++messages_read_ <= skip_.value_or(0);
                if (auto used = is_skipped ? Result<void>{} : use(message); !used) {
                    return used;
                }
            }
        }
        if (reader.fault()) {
            return fail(fmt::format("{}, {}", input.name(), reader.fault()->message));
        }
        if (bytes_read_ == 0) {  // As a failed export leaves it.
            return fail(input.name() + " is empty, and even an empty queue's dump has a heading");
        }
        if (messages_read_ < skip_.value_or(0)) {
            return fail(fmt::format("{} has only {}, and --skip is {}", input.name(),
                                    counted_messages(messages_read_), *skip_));
        }
        return {};
    }

    Destination destination_;
    std::string queue_;
    std::string path_;
    std::optional<std::int64_t> skip_;
    bool checks_only_ = false;
    bool wants_new_context_ = false;
    TransferOptions options_;

    std::int64_t bytes_read_ = 0;
    std::int64_t messages_read_ = 0;
};

}  // namespace

std::unique_ptr<Subcommand> make_load() {
    return std::make_unique<Load>();
}

}  // namespace quoin::cli
