// What `quoin move`, `dump` and `load` share: units of work, the count of what they committed, and
// showing it. Main thread only.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "cli/transfer/batch.hpp"
#include "cli/transfer/source.hpp"

namespace quoin::cli {

struct TransferOptions {
    std::optional<std::int64_t> batch_size;
    bool progress = false;
    bool quiet = false;

    /// Adds options that point into this object.
    void declare(std::vector<Option>& options);
};

/// `1 message`, `2 messages`.
std::string counted_messages(std::int64_t count);

class Transfer {
public:
    /// `verb` is such as `Moved`. A message costs `calls_per_message` of the queue manager's
    /// MAXUMSGS. The session and the options outlive the transfer.
    Transfer(const Session& session, const TransferOptions& options, std::string_view verb,
             int calls_per_message);

    [[nodiscard]] const Batch& batch() const { return batch_; }
    [[nodiscard]] std::int64_t committed() const { return committed_; }
    [[nodiscard]] bool is_connected() const { return !is_connection_lost_; }

    void add(const MQMD& descriptor, std::size_t length) { batch_.add(descriptor, length); }

    /// A failure once the user has asked for a stop, and the batch is whole.
    [[nodiscard]] Result<void> check_interruption() const;

    /// Puts under syncpoint. `context` is an MQPMO option, and `what` names the message.
    Result<void> put(const OpenObject& queue, MQMD descriptor, std::string_view data,
                     MQLONG context, std::string_view what);

    /// Whatever the outcome, a new batch begins.
    Result<void> commit();
    void back_out();

    /// Hands each message to `use`, until `limit` are committed or none is left, and calls `settle`
    /// to commit each batch. If either fails, the batch is left to the caller.
    Result<void> pump(Source& source, const Choice& choice, std::int64_t limit,
                      absl::FunctionRef<Result<void>(const Message&)> use,
                      absl::FunctionRef<Result<void>()> settle);

    /// For the display of progress.
    void set_percent_done(std::int64_t percent) { percent_done_ = percent; }

    /// Says on standard error what was committed, with `route` such as `from A to B`, and any
    /// error with the `advice`. Returns the exit code.
    int finish(std::string_view subcommand, const Result<void>& outcome, std::string_view route,
               std::string_view advice);

private:
    tl::unexpected<Error> failure(std::string_view action, const Refusal& refusal);
    [[nodiscard]] std::string tally() const;
    void show_progress();

    const Session& session_;
    const TransferOptions& options_;
    std::string_view verb_;
    Batch batch_;
    std::int64_t committed_ = 0;
    std::int64_t committed_bytes_ = 0;
    /// The queue manager has then backed the batch out, and no commit can be in doubt.
    bool is_connection_lost_ = false;

    std::optional<std::int64_t> percent_done_;
    bool is_on_terminal_;
    std::chrono::steady_clock::time_point last_shown_;
};

/// The outcome with both errors, if there are two.
Result<void> both(const Result<void>& first, const Result<void>& second);

}  // namespace quoin::cli
