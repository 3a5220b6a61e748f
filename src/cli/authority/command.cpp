#include "cli/authority/command.hpp"

#include <absl/strings/ascii.h>

#include "admin/mqsc/spelling.hpp"
#include "cli/terminal/output.hpp"
#include "cli/transactions.hpp"
#include "client/administration.hpp"

namespace quoin::cli {

using admin::mqsc::in_quotes;
using security::ObjectType;

std::optional<ObjectType> object_type_spelled(std::string_view word) {
    constexpr std::pair<std::string_view, ObjectType> short_forms[] = {
        {"Q", ObjectType::queue},
        {"CHL", ObjectType::channel},
        {"CLCN", ObjectType::client_channel},
        {"LSTR", ObjectType::listener},
        {"NL", ObjectType::namelist},
        {"PRCS", ObjectType::process},
        {"SRVC", ObjectType::service},
        {"TOP", ObjectType::topic},
        {"RQMN", ObjectType::remote_queue_manager}};
    const std::string upper = absl::AsciiStrToUpper(std::string{word});
    for (const auto& [form, type] : short_forms) {
        if (form == upper) {
            return type;
        }
    }
    return security::object_type_named(upper);
}

std::string list_of(security::Authorities authorities, std::string_view separator) {
    using enum security::Authority;
    std::string text;
    for (const security::Authority each :
         {get,           browse,    put,          inquire, set,    connect, alternate_user,
          publish,       subscribe, resume,       create,  remove, change,  display,
          pass_identity, pass_all,  set_identity, set_all, clear,  control, control_extended,
          system}) {
        if (authorities.has(each)) {
            text += separator;
            text += absl::AsciiStrToLower(std::string{word_of(each)});
        }
    }
    return text;
}

Usage AuthorityCommand::usage_for(std::string_view name, std::string_view summary,
                                  std::string_view details) {
    return {.name = name,
            .summary = summary,
            .options{
                {"-m", &queue_manager_, "The queue manager, if not the default one", "NAME"},
                {"-n", &profile_, "An object's name, or a generic profile", "PROFILE"},
                {"-t", &type_, "qmgr, queue, topic, channel, process, namelist and so on", "TYPE"},
                {"-p", &principals_, "A user", "USER"},
                {"-g", &groups_, "A group", "GROUP"},
                {"-s", &component_, "Ignored, since there is one authorization service", "NAME"},
            },
            .details = details,
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_arguments)};
}

ControlResult<ObjectType> AuthorityCommand::require_type() const {
    if (!type_) {
        return fail_with(missing_type, "AMQ7095E: Give the type of object with -t.");
    }
    if (const auto type = object_type_spelled(*type_)) {
        return *type;
    }
    return fail_with(invalid_type, fmt::format("AMQ7094E: '{}' is not a type of object.",
                                               escaped(*type_, Layout::one_line)));
}

ControlResult<std::string> AuthorityCommand::require_object(std::string_view keyword) const {
    return require_type().and_then([&](ObjectType type) -> ControlResult<std::string> {
        if (!profile_ && type != ObjectType::queue_manager) {
            return fail_with(missing_name, "AMQ7093E: Give the object or profile with -n.");
        }
        return fmt::format("OBJTYPE({}) {}({})", word_of(type), keyword,
                           in_quotes(profile_.value_or(std::string{security::own_profile})));
    });
}

std::vector<std::string> AuthorityCommand::entities() const {
    std::vector<std::string> parameters;
    parameters.reserve(principals_.size() + groups_.size());
    for (const std::string& name : principals_) {
        parameters.push_back(fmt::format("PRINCIPAL({})", in_quotes(name)));
    }
    for (const std::string& name : groups_) {
        parameters.push_back(fmt::format("GROUP({})", in_quotes(name)));
    }
    return parameters;
}

ControlResult<std::string> AuthorityCommand::ask(const std::string& command) {
    if (!session_) {
        auto session = connect_for_transactions(queue_manager_);
        if (!session) {
            return failure_of(session);
        }
        session_.emplace(std::move(*session));
    }
    auto response = client::run_command(session_->handle(), command);
    if (!response) {
        return fail_to_ask(response.error());
    }
    if (response->outcome == wire::CommandOutcome::succeeded) {
        return std::move(response->text);
    }
    const std::string text{absl::StripTrailingAsciiWhitespace(response->text)};
    if (text.starts_with("AMQ8147E")) {
        return fail_with(unknown_object, text);
    }
    if (text.starts_with("AMQ8425E")) {
        return fail_with(invalid_authority, text);
    }
    return fail_with(text.starts_with("AMQ8424E") ? unexpected_name : ExitCode::unexpected_error,
                     text);
}

}  // namespace quoin::cli
