#include "admin/mqsc.hpp"

#include <utility>

#include "admin/execute.hpp"
#include "admin/mqsc/parser.hpp"
#include "admin/mqsc/responses.hpp"
#include "admin/mqsc/script_form.hpp"
#include "admin/report.hpp"
#include "admin/validate.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

Response response_to(const engine::QueueManager& queue_manager, const Command& command,
                     const Attempt<Shown>& report, mqsc::Form form) {
    if (form == mqsc::Form::display) {
        return report ? mqsc::respond_to(command, *report) : mqsc::respond_to(report.error());
    }
    if (!report) {
        const Cause cause = report.error().cause;
        return cause == Cause::not_found || cause == Cause::no_rule ||
                       cause == Cause::no_authority_record
                   ? Response{}
                   : mqsc::respond_to(report.error());
    }
    // A script with objects left out must not pass for a whole one.
    return report->withheld.empty()
               ? Response{.text = mqsc::as_script(queue_manager, *report, form)}
               : mqsc::respond_to(report->withheld.front());
}

}  // namespace

void report_on(const Context& context, std::string_view text, Callback<Report> done) {
    mqsc::Form form = mqsc::Form::display;
    const auto command = mqsc::parse(text, &form);
    if (!command) {
        done(Report{mqsc::respond_to(command.error(), text)});
        return;
    }
    execute(context, *command,
            [&queue_manager = context.queue_manager, command = *command, form,
             done = std::move(done)](Attempt<Shown> result) mutable {
                Report report{response_to(queue_manager, command, result, form), std::move(command),
                              std::move(result)};
                // A display or a failure waits too: either may reveal a change that is not yet
                // durable.
                queue_manager.when_durable(
                    [done = std::move(done), report = std::move(report)]() mutable {
                        done(std::move(report));
                    });
            });
}

void run_command(const Context& context, std::string_view text, Callback<Response> done) {
    report_on(context, text, std::move(done));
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
