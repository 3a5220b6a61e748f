// `runmqdlq`: the dead-letter handler.
#include <fmt/core.h>

#include "cli/dead_letters/handler.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

constexpr int handler_interrupted = 10;
constexpr int handler_not_run = 20;

/// Reports each fault of the table on the way.
Result<dlq::RulesTable> read_table() {
    const Result<std::string> bytes =
        Input::open("-").and_then([](Input input) { return input.read_all(dlq::longest_table); });
    if (!bytes) {
        return fail("AMQ8750E: No valid input provided to runmqdlq: " + bytes.error().message);
    }
    return dlq::read_rules_table(*bytes).map_error([](const std::vector<dlq::Fault>& faults) {
        for (const auto& [place, cause] : faults) {
            report_on_dead_letters(
                fmt::format("Line {}, column {}: {}", place.line, place.column, cause));
        }
        return Error{
            fmt::format("AMQ8758E: {} errors detected in input to runmqdlq.", faults.size())};
    });
}

class DeadLetterHandler final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "runmqdlq",
            .summary = "Retry, forward or discard dead letters, by a table of rules",
            .options =
                {
                    {"-c", &as_client_, "Connect as a client, through MQSERVER"},
                    {"-u", &user_, "Connect as this user; the password is the first line of input",
                     "USER"},
                    {"-v", &check_only_, "Check the table, without a queue manager"},
                    {"QUEUE", &queue_, "The queue, if not INPUTQ or the queue manager's DEADQ"},
                    {"NAME", &queue_manager_, "The queue manager, if not INPUTQM or the default"},
                },
            .details = R"(The rules table is read from standard input:

  WAIT(NO) RETRYINT(10)
  REASON(MQRC_Q_FULL) ACTION(RETRY) RETRY(5)
  ACTION(FWD) FWDQ(TO.INVESTIGATE)

Exit codes: 0 it ended as asked, 10 an error stopped it, 20 it could not start.)",
            .syntax = Syntax::ibm,
            .misuse_code = handler_not_run};
    }

    int run() override {
        const Result<int> ended =
            read_login().and_then(read_table).and_then([this](const dlq::RulesTable& table) {
                return check_only_ ? approve(table) : apply(table);
            });
        if (!ended) {
            const std::string_view message = ended.error().message;
            report_on_dead_letters(message.substr(0, message.find('\n')));
        }
        return ended.value_or(handler_not_run);
    }

private:
    Result<void> read_login() {
        if (!user_) {
            return {};
        }
        return read_password().map(
            [this](std::string password) { login_ = Login{*user_, std::move(password)}; });
    }

    static Result<int> approve(const dlq::RulesTable& table) {
        fmt::print("The table has {} rule{}, and no errors.\n", table.rules.size(),
                   table.rules.size() == 1 ? "" : "s");
        return 0;
    }

    [[nodiscard]] Result<int> apply(const dlq::RulesTable& table) const {
        const Outcome<Session> session = Session::connect({
            .queue_manager = given_or(queue_manager_, table.queue_manager),
            .binding = as_client_ ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING,
            .login = login_,
        });
        if (!session) {
            return fail("AMQ8741E: Unable to connect to queue manager: " +
                        describe(session.error()));
        }
        const Result<LetterQueue> queue =
            LetterQueue::open(*session, given_or(queue_, table.queue));
        if (!queue) {
            return fail("AMQ8745E: Unable to open dead-letter queue for browse: " +
                        queue.error().message);
        }
        return handle_dead_letters(*queue, table) ? 0 : handler_interrupted;
    }

    /// Scripts pass ' ' for the queue in order to name the queue manager.
    static std::string given_or(const std::string& argument, const std::string& otherwise) {
        return unpadded(argument).empty() ? otherwise : argument;
    }

    std::string queue_;
    std::string queue_manager_;
    std::optional<std::string> user_;
    std::optional<Login> login_;
    bool as_client_ = false;
    bool check_only_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_runmqdlq() {
    return std::make_unique<DeadLetterHandler>();
}

}  // namespace quoin::cli
