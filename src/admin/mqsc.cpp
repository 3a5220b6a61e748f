#include "admin/mqsc.hpp"

#include <utility>

#include "admin/execute.hpp"
#include "admin/mqsc/parser.hpp"
#include "admin/mqsc/responses.hpp"
#include "admin/validate.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {

void run_command(const Context& context, std::string_view text, Callback<Response> done) {
    const auto command = mqsc::parse(text);
    if (!command) {
        done(mqsc::respond_to(command.error(), text));
        return;
    }
    const auto report = execute(context, *command);
    // A display or a failure waits too: either may reveal a change that is not yet durable.
    context.queue_manager.when_durable(
        [done = std::move(done), response = report ? mqsc::respond_to(*command, *report)
                                                   : mqsc::respond_to(report.error())]() mutable {
            done(std::move(response));
        });
}

void run_command(const Context& context, const Statement& command, Callback<Response> done) {
    if (command.fault.empty()) {
        run_command(context, command.text, std::move(done));
    } else {
        done(check_command(command));
    }
}

Response check_command(const Statement& command) {
    if (!command.fault.empty()) {
        return mqsc::respond_to(mqsc::SyntaxError{.explanation = command.fault}, {});
    }
    const auto parsed = mqsc::parse(command.text);
    if (!parsed) {
        return mqsc::respond_to(parsed.error(), command.text);
    }
    const auto valid = validate(*parsed);
    return valid ? Response{} : mqsc::respond_to(valid.error());
}

}  // namespace quoin::admin
