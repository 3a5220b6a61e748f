#include "cli/orders.hpp"

#include <fmt/core.h>

#include "client/administration.hpp"
#include "server/scripts.hpp"

namespace quoin::cli {

Result<wire::CommandResponse> ask(const Destination& destination, const std::string& command) {
    return connect(destination).and_then([&](const Session& session) {
        return client::run_command(session.handle(), command).map_error([](const Refusal& refusal) {
            return cannot("run a command", refusal).value();
        });
    });
}

Result<void> order(const Destination& destination, const std::string& command) {
    return ask(destination, command).and_then([](const wire::CommandResponse& response) {
        return response.outcome == wire::CommandOutcome::succeeded
                   ? Result<void>{}
                   : fail(server::in_one_line(response.text));
    });
}

int exit_code_for(std::string_view program, const Result<void>& outcome) {
    if (!outcome) {
        fmt::print(stderr, "{}: {}\n", program, outcome.error().message);
    }
    return outcome ? 0 : exit_not_run;
}

}  // namespace quoin::cli
