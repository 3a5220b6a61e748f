// `dspmqaut`: what a user or a group may do with an object.
#include <absl/strings/str_split.h>

#include "cli/authority/command.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

/// The value of an attribute that has no parenthesis in it.
std::string value_in(const std::string& display, const std::string& keyword) {
    const std::size_t start = display.find(keyword + '(') + keyword.size() + 1;
    return display.substr(start, display.find(')', start) - start);
}

class Dspmqaut final : public AuthorityCommand {
public:
    Usage usage() override {
        return usage_for(
            "dspmqaut", "Show the authority that a user or a group has on an object",
            "Exit codes: 0 shown, 36 bad parameter, 40 not running, 49 ending, 71 failed,\n"
            "72 bad or unknown queue manager, 133 no such object, 145 bad name, 146 no -n,\n"
            "147 no -t, 148 bad type, 149 not one -p or -g.");
    }

private:
    ControlResult<void> act() override {
        const auto object = require_object("OBJNAME");
        if (!object) {
            return failure_of(object);
        }
        if (entities().size() != 1) {
            return fail_with(missing_entity,
                             "AMQ7096E: Give one user with -p, or one group with -g.");
        }
        return ask(fmt::format("DISPLAY ENTAUTH {} {} AUTHLIST", *object, entities().front()))
            .map([&](const std::string& display) {
                security::Authorities held;
                const std::vector<std::string> words =
                    absl::StrSplit(value_in(display, "AUTHLIST"), ',');
                for (const std::string& word : words) {
                    held |= {security::authority_named(word).value_or(security::Authority::none)};
                }
                say("Entity {} has the following authorizations for object {}:{}",
                    escaped(entity_name(), Layout::one_line), value_in(display, "OBJNAME"),
                    list_of(held, "\n\t"));
            });
    }
};

}  // namespace

std::unique_ptr<Subcommand> make_dspmqaut() {
    return std::make_unique<Dspmqaut>();
}

}  // namespace quoin::cli
