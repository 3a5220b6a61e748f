#include "cli/transfer/transfer.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

constexpr std::int64_t default_batch_size = 500;
constexpr std::chrono::milliseconds between_displays{200};
constexpr std::string_view erase_line = "\r\x1B[K";

Batch first_batch(const Session& session, const TransferOptions& options, int calls_per_message) {
    const std::int64_t usual = options.batch_size.value_or(default_batch_size);
    MQOD manager = {MQOD_DEFAULT};
    manager.ObjectType = MQOT_Q_MGR;
    const auto limit = session.inquire_number(manager, MQIA_MAX_UNCOMMITTED_MSGS);
    return {usual, limit ? std::max(*limit / calls_per_message, 1) : usual};
}

/// How many messages a choice will find, where that is known. An alias does not tell its depth.
std::optional<std::int64_t> expected_count(const Session& session, const Choice& choice) {
    const auto depth = queue_descriptor(choice.queue).and_then([&](const MQOD& queue) {
        return session.inquire_number(queue, MQIA_CURRENT_Q_DEPTH);
    });
    if (!depth || *depth <= 0 || choice.is_filtered()) {
        return std::nullopt;
    }
    return std::min<std::int64_t>(*depth, choice.count.value_or(INT64_MAX));
}

/// Nobody may be reading it, and that is no reason to stop.
void tell(const std::string& text) {
    static_cast<void>(std::fputs(text.c_str(), stderr));
}

}  // namespace

void TransferOptions::declare(std::vector<Option>& options) {
    options.insert(options.end(),
                   {
                       {"--batch", Number{&batch_size, 1, INT32_MAX},
                        "Commit after this many messages, instead of 500", "N"},
                       {"--progress", &progress, "Report each commit, even if not to a terminal"},
                       {"-q,--quiet", &quiet, "Report nothing but an error"},
                   });
}

std::string counted_messages(std::int64_t count) {
    return fmt::format("{} message{}", count, count == 1 ? "" : "s");
}

Transfer::Transfer(const Session& session, const TransferOptions& options, std::string_view verb,
                   int calls_per_message)
    : session_(session),
      options_(options),
      verb_(verb),
      batch_(first_batch(session, options, calls_per_message)),
      is_on_terminal_(::isatty(STDERR_FILENO) == 1 && !options.quiet) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    note_interruptions();
}

Result<void> Transfer::check_interruption() const {
    return was_interrupted() && batch_.is_whole() ? fail("interrupted") : Result<void>{};
}

Result<void> Transfer::put(const OpenObject& queue, MQMD descriptor, std::string_view data,
                           MQLONG context, std::string_view what) {
    if (const auto done = queue.put(descriptor, data, MQPMO_SYNCPOINT | context); !done) {
        return failure(fmt::format("put {} to {}", what, queue.name), done.error());
    }
    return {};
}

Result<void> Transfer::commit() {
    const std::int64_t count = batch_.count();
    const std::int64_t bytes = batch_.bytes();
    batch_.clear();
    if (count == 0 || is_connection_lost_) {
        return {};
    }
    if (const auto committed = session_.commit(); !committed) {
        const bool is_in_doubt = committed.error().reason != Reason::backed_out;
        return failure(is_in_doubt ? fmt::format("tell whether a further {} got committed",
                                                 counted_messages(count))
                                   : "commit",
                       committed.error());
    }
    committed_ += count;
    committed_bytes_ += bytes;
    show_progress();
    return {};
}

void Transfer::back_out() {
    static_cast<void>(session_.back_out());  // It fails only if the connection's end has done it.
    batch_.clear();
}

Result<void> Transfer::pump(Source& source, const Choice& choice, std::int64_t limit,
                            absl::FunctionRef<Result<void>(const Message&)> use,
                            absl::FunctionRef<Result<void>()> settle) {
    const std::optional<std::int64_t> expected =
        committed_ == 0 ? expected_count(session_, choice) : std::nullopt;
    Result<void> ending;
    while (source.is_within_message() ||
           (committed_ + batch_.count() < limit && (ending = check_interruption()))) {
        const auto next = source.get();
        if (!next || !*next) {
            ending = next ? ending : failure("read " + choice.queue, next.error());
            break;
        }
        const Message& message = **next;
        if (auto used = use(message); !used) {
            return used;
        }
        add(message.descriptor, message.body.size());
        if (expected) {
            set_percent_done(100 * (committed_ + batch_.count()) / *expected);
        }
        if (auto settled = batch_.is_full() ? settle() : Result<void>{}; !settled) {
            return settled;
        }
    }
    return is_connection_lost_ || source.is_within_message() ? ending : both(ending, settle());
}

int Transfer::finish(std::string_view subcommand, const Result<void>& outcome,
                     std::string_view route, std::string_view advice) {
    if (is_on_terminal_) {
        tell(std::string{erase_line});
    }
    const std::string summary = fmt::format("{} {}.", tally(), route);
    if (!outcome) {
        return complain(subcommand,
                        {fmt::format("{}\n{} {}", outcome.error().message, summary, advice)});
    }
    if (!options_.quiet) {
        tell(escaped(summary) + '\n');
    }
    return 0;
}

tl::unexpected<Error> Transfer::failure(std::string_view action, const Refusal& refusal) {
    is_connection_lost_ |= refusal.reason == Reason::connection_broken;
    return cannot(action, refusal);
}

std::string Transfer::tally() const {
    return fmt::format("{} {} ({} bytes)", verb_, counted_messages(committed_), committed_bytes_);
}

void Transfer::show_progress() {
    const auto now = std::chrono::steady_clock::now();
    if (is_on_terminal_ ? now - last_shown_ < between_displays : !options_.progress) {
        return;
    }
    last_shown_ = now;
    std::string line = tally();
    if (percent_done_) {  // A queue or file may grow meanwhile.
        line += fmt::format(", {}%", std::min<std::int64_t>(*percent_done_, 100));
    }
    tell(is_on_terminal_ ? std::string{erase_line} + line : line + '\n');
}

Result<void> both(const Result<void>& first, const Result<void>& second) {
    if (!first && !second) {
        return fail(first.error().message + '\n' + second.error().message);
    }
    return first ? second : first;
}

}  // namespace quoin::cli
