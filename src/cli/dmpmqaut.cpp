// `dmpmqaut`: lists authority records.
#include <absl/strings/ascii.h>

#include "admin/mqsc/parser.hpp"
#include "admin/mqsc/spelling.hpp"
#include "admin/script.hpp"
#include "cli/authority/command.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

using security::AuthorityRecord;

/// A script, unlike a display, can be read back whatever an entity is called.
std::vector<AuthorityRecord> records_in(std::string_view script) {
    std::vector<AuthorityRecord> records;
    for (const admin::Statement& statement : admin::read_script(script)) {
        const auto command = admin::mqsc::parse(statement.text);
        const auto* about = command ? std::get_if<admin::AuthorityCommand>(&*command) : nullptr;
        if (const auto* set = std::get_if<admin::SetAuthority>(about)) {
            AuthorityRecord& record =
                records.emplace_back(AuthorityRecord{set->profile, set->entities.front()});
            for (const security::Authority word : set->added) {
                record.authorities |= security::meaning_of(word, set->profile.type);
            }
        }
    }
    return records;
}

class Dmpmqaut final : public AuthorityCommand {
public:
    Usage usage() override {
        Usage usage = usage_for(
            "dmpmqaut", "List authority records",
            "Exit codes: 0 listed, 36 bad parameter, 40 not running, 49 ending, 71 failed,\n"
            "72 bad or unknown queue manager, 148 bad type, 149 more than one -p or -g.");
        usage.options.push_back({"-l", &is_brief_, "Only each profile's name and type"});
        usage.options.push_back({"-e", &has_groups_, "Also the records of the user's groups"});
        usage.options.push_back({"-x", &is_exact_, "Only the profile named, and no generic one"});
        return usage;
    }

private:
    ControlResult<void> act() override {
        return command()
            .and_then([&](const std::string& text) { return ask(text); })
            .map([&](const std::string& script) { list(records_in(script)); });
    }

    [[nodiscard]] ControlResult<std::string> command() const {
        if (entities().size() > 1) {
            return fail_with(missing_entity,
                             "AMQ7096E: Give one user with -p, or one group with -g.");
        }
        std::string text = fmt::format("DISPLAY AUTHREC SCRIPT(BRIEF) MATCH({}) {}",
                                       is_exact_ ? "EXACT" : match_unless_exact(),
                                       entities().empty() ? "" : entities().front());
        if (const std::optional<std::string>& name = profile()) {
            text += fmt::format(" PROFILE({})", admin::mqsc::in_quotes(*name));
        }
        return !has_type() ? text : require_type().map([&](security::ObjectType type) {
            return fmt::format("{} OBJTYPE({})", text, word_of(type));
        });
    }

    [[nodiscard]] const char* match_unless_exact() const {
        return has_groups_ ? "MEMBERSHIP" : "PROFILE";
    }

    void list(const std::vector<AuthorityRecord>& records) const {
        const AuthorityRecord* previous = nullptr;
        for (const AuthorityRecord& record : records) {
            const auto& [profile, entity, authorities] = record;
            const std::string type = absl::AsciiStrToLower(std::string{word_of(profile.type)});
            if (!is_brief_) {
                say("{}profile:     {}\nobject type: {}\nentity:      {}\nentity type: {}\n"
                    "authority:  {}",
                    previous == nullptr ? "" : "- - - - - - - -\n", profile.name, type, entity.name,
                    entity.type == security::Entity::Type::group ? "group" : "principal",
                    authorities.empty() ? " none" : list_of(authorities, " "));
            } else if (previous == nullptr || previous->profile != profile) {
                say("profile: {}, object type: {}", profile.name, type);
            }
            previous = &record;
        }
    }

    bool is_brief_ = false;
    bool has_groups_ = false;
    bool is_exact_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_dmpmqaut() {
    return std::make_unique<Dmpmqaut>();
}

}  // namespace quoin::cli
