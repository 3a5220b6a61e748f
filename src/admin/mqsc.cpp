#include "admin/mqsc.hpp"

#include <utility>

#include "admin/execute.hpp"
#include "admin/mqsc/parser.hpp"
#include "admin/mqsc/responses.hpp"
#include "admin/mqsc/script_form.hpp"
#include "admin/validate.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

Response response_to(const Context& context, const Command& command, mqsc::Form form) {
    const Attempt<Shown> report = execute(context, command);
    if (form == mqsc::Form::display) {
        return report ? mqsc::respond_to(command, *report) : mqsc::respond_to(report.error());
    }
    if (!report) {
        return report.error().cause == Cause::not_found ? Response{}
                                                        : mqsc::respond_to(report.error());
    }
    return {.text = mqsc::as_script(context.queue_manager, *report, form)};
}

}  // namespace

void run_command(const Context& context, std::string_view text, Callback<Response> done) {
    mqsc::Form form = mqsc::Form::display;
    const auto command = mqsc::parse(text, &form);
    if (!command) {
        done(mqsc::respond_to(command.error(), text));
        return;
    }
    Response response = response_to(context, *command, form);
    // A display or a failure waits too: either may reveal a change that is not yet durable.
    context.queue_manager.when_durable(
        [done = std::move(done), response = std::move(response)]() mutable {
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
    mqsc::Form form{};
    const auto parsed = mqsc::parse(command.text, &form);
    if (!parsed) {
        return mqsc::respond_to(parsed.error(), command.text);
    }
    const auto valid = validate(*parsed);
    return valid ? Response{} : mqsc::respond_to(valid.error());
}

}  // namespace quoin::admin
