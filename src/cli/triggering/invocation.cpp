#include "cli/triggering/invocation.hpp"

#include <cstring>
#include <span>

#include <fmt/core.h>

#include "base/names.hpp"

namespace quoin::cli {
namespace {

std::string text_in(std::span<const char> field) {
    return std::string{unpadded({field.data(), field.size()})};
}

std::string_view trimmed(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Removes a final `&`, and says whether there was one.
bool take_ampersand(std::string_view& text) {
    text = trimmed(text);
    if (!text.ends_with('&') || text.ends_with("\\&")) {
        return false;
    }
    text = trimmed(text.substr(0, text.size() - 1));
    return true;
}

/// Every field is padded afresh, since a NUL would cut the argument short.
std::string character_form(const Process& process, const MQTM& trigger,
                           std::string_view queue_manager) {
    MQTMC2 form = {MQTMC2_DEFAULT};
    pad_into(form.QName, text_in(trigger.QName));
    pad_into(form.ProcessName, text_in(trigger.ProcessName));
    pad_into(form.TriggerData, text_in(trigger.TriggerData));
    pad_into(form.ApplType, "");
    pad_into(form.ApplId, process.application);
    pad_into(form.EnvData, process.environment);
    pad_into(form.UserData, process.user_data);
    pad_into(form.QMgrName, queue_manager);
    return {reinterpret_cast<const char*>(&form), sizeof form};
}

}  // namespace

std::optional<MQTM> read_trigger(const MQMD& descriptor, std::string_view body) {
    MQTM trigger{};
    if (text_in(descriptor.Format) != unpadded(MQFMT_TRIGGER) || body.size() != sizeof trigger ||
        !body.starts_with(MQTM_STRUC_ID)) {
        return std::nullopt;
    }
    std::memcpy(&trigger, body.data(), sizeof trigger);
    return trigger.Version == MQTM_VERSION_1 ? std::optional{trigger} : std::nullopt;
}

Process process_claimed_by(const MQTM& trigger) {
    return {trigger.ApplType, text_in(trigger.ApplId), text_in(trigger.EnvData),
            text_in(trigger.UserData)};
}

Result<Invocation> invocation_of(const Process& process, const MQTM& trigger,
                                 std::string_view queue_manager) {
    std::string_view before = process.application;
    std::string_view after = process.environment;
    const bool application_detaches = take_ampersand(before);
    const bool environment_detaches = take_ampersand(after);
    // After one of these the next word is a command or a file.
    constexpr std::string_view operators = ";&|<>(`\\\n";
    if (before.empty() || operators.find(before.back()) != std::string_view::npos) {
        return fail("APPLICID must be a command that can take a further argument");
    }
    return Invocation{.script = fmt::format("{} \"$1\" {}", before, after),
                      .argument = character_form(process, trigger, queue_manager),
                      .is_background = application_detaches || environment_detaches};
}

}  // namespace quoin::cli
