// `setmqaut`: grants and revokes authority.
#include <absl/strings/ascii.h>

#include "cli/authority/command.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

class Setmqaut final : public AuthorityCommand {
public:
    Usage usage() override {
        Usage usage = usage_for(
            "setmqaut", "Grant or revoke authority",
            "Then come authorities to add, such as +put, and to take away, such as -get, or else\n"
            "-remove to delete the record. -p and -g may be repeated.\n\n"
            "  setmqaut -m QM1 -t qmgr -p app +connect +inq\n"
            "  setmqaut -m QM1 -t queue -n 'ORDERS.**' -g billing +allmqi -set\n\n"
            "Exit codes: 0 done, 36 bad parameter, 40 not running, 49 ending, 71 failed,\n"
            "72 bad or unknown queue manager, 133 no such object, 145 bad name, 146 no -n,\n"
            "147 no -t, 148 bad type, 149 no -p or -g, 150 no authority, 151 bad authority.");
        usage.signed_words = &words_;
        return usage;
    }

private:
    ControlResult<void> act() override {
        const auto object = require_object("PROFILE");
        if (!object) {
            return failure_of(object);
        }
        if (entities().empty()) {
            return fail_with(missing_entity, "AMQ7096E: Give a user with -p, or a group with -g.");
        }
        const bool removes = words_ == std::vector<std::string>{"-remove"};
        const auto change = removes ? std::string{} : change_asked();
        if (!change) {
            return failure_of(change);
        }
        for (const std::string& entity : entities()) {
            if (const auto done = ask(fmt::format("{} AUTHREC {} {}{}", removes ? "DELETE" : "SET",
                                                  *object, entity, *change));
                !done) {
                return failure_of(done);
            }
        }
        say("The setmqaut command completed successfully.");
        return {};
    }

    [[nodiscard]] ControlResult<std::string> change_asked() const {
        std::string added;
        std::string removed;
        for (const std::string& word : words_) {
            const std::string name = absl::AsciiStrToUpper(word.substr(1));
            if (word == "+remove") {
                continue;
            }
            if (!security::authority_named(name)) {
                return fail_with(invalid_authority,
                                 fmt::format("AMQ7097E: '{}' is not an authority{}.",
                                             escaped(word, Layout::one_line),
                                             word == "-remove" ? ", and goes with none" : ""));
            }
            std::string& list = word.starts_with('+') ? added : removed;
            list += (list.empty() ? "" : ",") + name;
        }
        if (added.empty() && removed.empty()) {
            return fail_with(missing_authority,
                             "AMQ7098E: Give an authority, such as +put or -get.");
        }
        return (added.empty() ? "" : " AUTHADD(" + added + ')') +
               (removed.empty() ? "" : " AUTHRMV(" + removed + ')');
    }

    std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Subcommand> make_setmqaut() {
    return std::make_unique<Setmqaut>();
}

}  // namespace quoin::cli
