// `quoin check`: tries scripts on a queue manager of its own, and says what would go amiss.
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "admin/cautions.hpp"
#include "admin/mqsc.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"
#include "server/rehearsal.hpp"

namespace quoin::cli {
namespace {

using admin::Statement;
using server::Script;

/// The first line of a command in which the keyword stands as a word, or else its first line.
std::size_t line_of(const Statement& command, std::string_view keyword) {
    for (std::size_t index = 0; index < command.lines.size() && !keyword.empty(); ++index) {
        const std::string line = ' ' + absl::AsciiStrToUpper(command.lines[index]);
        const std::size_t place = line.find(keyword);
        if (place != std::string::npos && line[1] != '*' &&
            !absl::ascii_isalnum(static_cast<unsigned char>(line[place - 1]))) {
            return command.line_number + index;
        }
    }
    return command.line_number;
}

/// Without the summary of the syntax, and with its later lines indented.
std::string abridged(std::string response) {
    response.resize(
        std::min({response.find("\nAMQ8426I"), response.find("\nAMQ8427I"), response.size()}));
    absl::StripTrailingAsciiWhitespace(&response);
    return absl::StrReplaceAll(response, {{"\n", "\n    "}});
}

class Check final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "check",
            .summary = "Say which lines of MQSC scripts would fail on Quoin, or have no effect",
            .options{
                {"FILE",
                 &paths_,
                 "Scripts, or folders of *.mqsc, in order",
                 {},
                 Presence::required},
                {"-m,--manager", &name_, "The name that the queue manager is to have (QM1)",
                 "NAME"},
                {"--dev", &developer_, "Begin with the objects of IBM's developer container"},
            },
            .details =
                "The scripts run on a new, isolated queue manager, which is then removed. It\n"
                "starts no program or listener, and connects to nothing.\n\n"
                "Exit codes: 0 no command fails, 1 some do, 2 the scripts could not be tried.",
        };
    }

    int run() override {
        const auto checked = check();
        if (!checked) {
            return complain("check", checked.error(), exit_misused);
        }
        return failures_ > 0 ? exit_failed : 0;
    }

private:
    Result<void> check() {
        if (!is_valid_name(name_) || name_.size() > MQ_Q_MGR_NAME_LENGTH) {
            return fail(fmt::format("'{}' is not a valid name for a queue manager", name_));
        }
        const std::vector<std::filesystem::path> paths{paths_.begin(), paths_.end()};
        const auto scripts = server::load_scripts(paths);
        if (!scripts) {
            return failure_of(scripts);
        }
        std::vector<Script> preparation;
        if (developer_) {
            preparation.push_back(server::make_script("--dev", admin::developer_objects()));
        }
        const auto rehearsal =
            server::Rehearsal::start(QueueManagerName{name_}, std::move(preparation));
        if (!rehearsal) {
            return failure_of(rehearsal);
        }
        note_interruptions();
        setenv("QUOIN_DATA", (*rehearsal)->root().c_str(), 1);
        unsetenv("QUOIN_USER");
        const auto session = Session::connect({name_, MQCNO_LOCAL_BINDING});
        return session ? try_all(*scripts, *session) : cannot("connect", session.error());
    }

    Result<void> try_all(const std::vector<Script>& scripts, const Session& session) {
        const StandardOutput output;
        for (const Script& script : scripts) {
            for (const Statement& command : script.commands) {
                auto written =
                    findings(script.origin, command, session).and_then([&](const auto& text) {
                        return output.write(text);
                    });
                if (!written) {
                    return written;
                }
            }
        }
        return output.write(fmt::format("Commands: {}. Errors: {}. Warnings: {}.\n", commands_,
                                        failures_, warnings_));
    }

    Result<std::string> findings(std::string_view file, const Statement& command,
                                 const Session& session) {
        if (was_interrupted()) {
            return fail("interrupted");
        }
        ++commands_;
        const auto response = command.fault.empty()
                                  ? client::run_command(session.handle(), command.text)
                                  : admin::check_command(command);
        if (!response) {
            return cannot(fmt::format("run {}:{}", file, command.line_number), response.error());
        }
        if (response->outcome != wire::CommandOutcome::succeeded) {
            ++failures_;
            return fmt::format("{}:{}: error: {}\n", file, command.line_number,
                               abridged(response->text));
        }
        std::string text;
        for (const auto& [keyword, caution] : admin::cautions_for(command.text)) {
            ++warnings_;
            text += fmt::format("{}:{}: warning: {}.\n", file, line_of(command, keyword), caution);
        }
        return text;
    }

    std::vector<std::string> paths_;
    std::string name_ = "QM1";
    bool developer_ = false;
    std::size_t commands_ = 0;
    std::size_t failures_ = 0;
    std::size_t warnings_ = 0;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() {
    return std::make_unique<Check>();
}

}  // namespace quoin::cli
