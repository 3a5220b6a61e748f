#include "cli/transactions.hpp"

#include "cli/terminal/output.hpp"

namespace quoin::cli {

ControlResult<Session> connect_for_transactions(const std::optional<std::string>& name) {
    auto found = find_existing(name);
    if (!found) {
        // IBM's list of codes for these commands has no other for a name that is not known.
        if (found.error().code == ExitCode::does_not_exist) {
            found.error().code = ExitCode::name_error;
        }
        return failure_of(found);
    }
    auto session = Session::connect(
        {.queue_manager = std::string{found->name.view()}, .binding = MQCNO_LOCAL_BINDING});
    if (!session) {
        return fail_to_ask(session.error());
    }
    return std::move(*session);
}

tl::unexpected<ControlFailure> fail_to_ask(const Refusal& refusal) {
    switch (refusal.reason) {
        case Reason::q_mgr_not_available:
        case Reason::connection_broken:
            return fail_with(ExitCode::not_available,
                             "AMQ8146E: Quoin queue manager not available.\n" + describe(refusal));
        case Reason::q_mgr_quiescing:
        case Reason::q_mgr_stopping:
            return fail_with(ExitCode::stopping, "The queue manager is ending.");
        default:
            return fail_with(ExitCode::unexpected_error, describe(refusal));
    }
}

}  // namespace quoin::cli
