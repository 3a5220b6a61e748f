// What amqsput, amqsget and amqsbcg share. Scripts read these programs' standard output, so it has
// IBM's words, and our explanations go to standard error. Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/frame/subcommand.hpp"
#include "cli/messaging/session.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {

class Sample : public Subcommand {
public:
    int run() final;

protected:
    /// A name that ends in `c` is a client's.
    explicit Sample(std::string_view name) : name_(name) {}

    /// `more` are the arguments that follow the queue and the queue manager.
    Usage usage_with(std::string_view summary, const std::vector<Option>& more,
                     std::string_view details);

    /// The next two arguments of amqsput and amqsget.
    std::vector<Option> open_and_close_options();

    /// What it prints first.
    [[nodiscard]] virtual std::string_view greeting() const = 0;

    /// The line for a call that failed.
    [[nodiscard]] virtual std::string failure_line(std::string_view verb, int reason) const;

    /// Returns the exit code.
    virtual int use(const Session& session) = 0;

    /// Says which options the command line gave, and reports a failure.
    Outcome<OpenObject> open(const Session& session, const Outcome<MQOD>& object,
                             MQLONG usual_options);
    void close(OpenObject& queue);

    /// After one failure, which is reported, nothing more is written.
    bool print(std::string_view text);

    /// Prints the failure's line, and explains it.
    void report(std::string_view verb, const Refusal& refusal);

    /// On standard error. The exit code will not be 0.
    void give_up(const Error& error);

    [[nodiscard]] const std::string& queue_name() const { return queue_; }
    [[nodiscard]] const Output& output() const { return *output_; }

private:
    Result<void> ask_for_login();

    std::string_view name_;
    std::string summary_;
    std::string queue_;
    Destination destination_;
    std::optional<std::int64_t> open_options_;
    std::optional<std::int64_t> close_options_;
    /// Made only by a run, since it changes how the process takes signals.
    std::optional<StandardOutput> output_;
    bool has_output_failed_ = false;
    bool has_given_up_ = false;
};

/// A process's exit code holds only the low byte of a reason code.
int exit_code_for(const Refusal& refusal);

}  // namespace quoin::cli
