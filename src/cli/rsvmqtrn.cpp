// `rsvmqtrn`: decides a transaction that is in doubt, when its transaction manager cannot.
#include <algorithm>
#include <array>

#include <absl/strings/numbers.h>

#include "base/xa.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/transactions.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

/// The reverse of `transaction_name`.
std::optional<std::uint64_t> number_in(const std::string& name) {
    const std::size_t comma = name.find(',');
    std::uint32_t high = 0;
    std::uint32_t low = 0;
    if (comma == std::string::npos || !absl::SimpleAtoi(name.substr(0, comma), &high) ||
        !absl::SimpleAtoi(name.substr(comma + 1), &low)) {
        return std::nullopt;
    }
    return (std::uint64_t{high} << 32U) | low;
}

class Rsvmqtrn final : public ControlCommand {
public:
    Usage usage() override {
        return {
            .name = "rsvmqtrn",
            .summary = "Commit or back out a transaction that is in doubt",
            .options{
                {"-m", &name_, "The queue manager, which must be named", "NAME"},
                {"-c", &commits_, "Commit the transaction"},
                {"-b", &backs_out_, "Back it out"},
                {"-f", &forgets_, "Forget one that was resolved with -c or -b"},
                {"-a", &all_, "Resolve those that the queue manager coordinates: there are none"},
                {"-r", &resource_manager_, "Ignore a participant in one of those", "RMID"},
                {"TRANSACTION", &transaction_, "Its number, as dspmqtrn shows it"},
            },
            .details =
                "Other resource managers may decide otherwise, so use -c and -b only if the\n"
                "transaction manager cannot finish the transaction.\n\n"
                "Exit codes: 0 done, 32 not in that state, 34 no such resource manager,\n"
                "36 bad parameter, 40 not running, 49 ending, 71 failed,\n"
                "72 bad or unknown name, 85 no such transaction.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_arguments),
        };
    }

private:
    ControlResult<void> act() override {
        if (!name_) {
            return fail_with(ExitCode::invalid_arguments,
                             "rsvmqtrn: name the queue manager with -m");
        }
        const std::array actions{commits_, backs_out_, forgets_, all_,
                                 resource_manager_.has_value()};
        if (std::ranges::count(actions, true) != 1 || all_ == transaction_.has_value()) {
            return fail_with(ExitCode::invalid_arguments,
                             "rsvmqtrn: give -a alone, or one of -b, -c, -f and -r with a "
                             "transaction's number");
        }
        const std::optional<std::uint64_t> number = transaction_ ? number_in(*transaction_) : 0;
        if (!number) {
            return fail_with(ExitCode::invalid_arguments,
                             fmt::format("rsvmqtrn: '{}' is not a transaction's number, such as "
                                         "0,17; dspmqtrn shows them",
                                         escaped(transaction_.value_or(""), Layout::one_line)));
        }
        const auto session = connect_for_transactions(name_);
        if (!session) {
            return failure_of(session);
        }
        if (all_) {
            say("The queue manager coordinates no transactions, so none needed resolving.");
            return {};
        }
        if (resource_manager_) {
            return fail_with(ExitCode::unknown_resource_manager,
                             "The queue manager coordinates no other resource manager.");
        }
        return resolve(*session, *number);
    }

    [[nodiscard]] ControlResult<void> resolve(const Session& session, std::uint64_t number) const {
        const Resolution decision = commits_ ? Resolution::commit : Resolution::roll_back;
        const auto verdict = client::resolve_transaction(session.handle(), number,
                                                         forgets_ ? Resolution::forget : decision);
        if (!verdict) {
            return fail_to_ask(verdict.error());
        }
        if (verdict->code != XaCode::ok) {
            return fail_with(verdict->code == XaCode::unknown_xid ? ExitCode::unknown_transaction
                                                                  : ExitCode::not_resolved,
                             verdict->explanation);
        }
        const std::string_view outcome = commits_ ? "committed" : "backed out";
        say("The transaction has been {}.", forgets_ ? "forgotten" : outcome);
        return {};
    }

    std::optional<std::string> name_;
    std::optional<std::string> resource_manager_;
    std::optional<std::string> transaction_;
    bool commits_ = false;
    bool backs_out_ = false;
    bool forgets_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_rsvmqtrn() {
    return std::make_unique<Rsvmqtrn>();
}

}  // namespace quoin::cli
