// `crtmqm`: creates a queue manager.
#include <absl/strings/str_replace.h>

#include "admin/mqsc.hpp"
#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "installation/locations.hpp"
#include "server/creation.hpp"
#include "server/files.hpp"
#include "server/scripts.hpp"

namespace quoin::cli {
namespace {

constexpr std::int64_t largest = 999'999'999;
constexpr std::string_view listener_name = "SYSTEM.LISTENER.TCP.1";

std::string parameter(std::string_view keyword, const std::optional<std::string>& text) {
    return text ? fmt::format(" {}('{}')", keyword, absl::StrReplaceAll(*text, {{"'", "''"}})) : "";
}

std::string parameter(std::string_view keyword, std::optional<std::int64_t> number) {
    return number ? fmt::format(" {}({})", keyword, *number) : "";
}

tl::unexpected<ControlFailure> already_exists() {
    return fail_with(ExitCode::already_exists, "AMQ8110E: Quoin queue manager already exists.");
}

class Crtmqm final : public ControlCommand {
public:
    Usage usage() override {
        constexpr std::string_view ignored = "Ignored: Quoin's log needs no tuning";
        return {
            .name = "crtmqm",
            .summary = "Create a queue manager",
            .options{
                {"-c", &description_, "Its description (DESCR)", "TEXT"},
                {"-d", &transmission_queue_, "The default transmission queue (DEFXMITQ)", "QUEUE"},
                {"-h", Number{&max_handles_, 0, largest}, "Handles for each connection (MAXHANDS)",
                 "N"},
                {"-ic", &script_, "A script, or a folder of *.mqsc, to apply at every start",
                 "PATH"},
                {"-p", Number{&port_, 0, UINT16_MAX},
                 "Define a listener for this port of 127.0.0.1", "PORT"},
                {"-q", &make_default_, "Make it the default queue manager"},
                {"-t", Number{&trigger_interval_, 0, largest}, "The trigger interval (TRIGINT)",
                 "MS"},
                {"-u", &dead_letter_queue_, "The dead-letter queue (DEADQ)", "QUEUE"},
                {"-x", Number{&max_uncommitted_, 1, largest},
                 "Messages in a unit of work (MAXUMSGS)", "N"},
                quiet_option(),
                {"-lc", &ignored_flag_, ignored},
                {"-ll", &ignored_flag_, ignored},
                {"-lla", &ignored_flag_, ignored},
                {"-lln", &ignored_flag_, ignored},
                {"-ld", &ignored_text_, ignored, "PATH"},
                {"-lf", Number{&ignored_number_, 0, largest}, ignored, "N"},
                {"-lp", Number{&ignored_number_, 0, largest}, ignored, "N"},
                {"-ls", Number{&ignored_number_, 0, largest}, ignored, "N"},
                {"-oa", &ignored_text_, "Ignored: users and groups both have authority", "MODEL"},
                {"NAME", &name_, "Up to 48 of A-Z a-z 0-9 . / _ %", {}, Presence::required},
            },
            .details =
                "Set QUOIN_DATA to choose where the data goes.\n"
                "Exit codes: 0 created, 8 it exists, 39 bad parameter, 71 failed, 72 bad name.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_parameter),
        };
    }

private:
    ControlResult<void> act() override {
        const auto place = place_of(name_);
        if (!place) {
            return failure_of(place);
        }
        if (std::error_code error; std::filesystem::exists(place->folder, error)) {
            return already_exists();
        }
        const std::string command = alteration();
        const auto settings = check(command).and_then([&] { return chosen_settings(); });
        if (!settings) {
            return fail_with(ExitCode::invalid_parameter, "crtmqm: " + settings.error().message);
        }
        const auto objects = server::create_queue_manager(place->root, place->name, *settings,
                                                          commands_with(command));
        if (std::error_code error; !objects && std::filesystem::exists(place->folder, error)) {
            return already_exists();
        }
        const auto done = objects.and_then([&](std::size_t count) {
            report(*place, count);
            return make_default_ ? installation::choose_default(place->root, place->name)
                                 : Result<void>{};
        });
        if (!done) {
            return fail_with(ExitCode::unexpected_error, "crtmqm: " + done.error().message);
        }
        say("Completing setup.\nSetup completed.");
        return {};
    }

    /// The flags that set attributes, as MQSC.
    [[nodiscard]] std::string alteration() const {
        const std::string parameters =
            parameter("DESCR", description_) + parameter("DEFXMITQ", transmission_queue_) +
            parameter("DEADQ", dead_letter_queue_) + parameter("MAXHANDS", max_handles_) +
            parameter("TRIGINT", trigger_interval_) + parameter("MAXUMSGS", max_uncommitted_);
        return parameters.empty() ? "" : "ALTER QMGR" + parameters;
    }

    [[nodiscard]] std::vector<std::string> commands_with(const std::string& alteration) const {
        std::vector<std::string> commands;
        if (!alteration.empty()) {
            commands.push_back(alteration);
        }
        if (port_.value_or(0) != 0) {
            commands.push_back(fmt::format("DEFINE LISTENER({}) TRPTYPE(TCP) CONTROL(QMGR){}",
                                           listener_name, parameter("PORT", port_)));
        }
        return commands;
    }

    static Result<void> check(const std::string& command) {
        if (command.empty()) {
            return {};
        }
        const auto checked =
            admin::check_command({.role = admin::Statement::Role::command, .text = command});
        return checked.text.empty() ? Result<void>{} : fail(server::in_one_line(checked.text));
    }

    [[nodiscard]] Result<server::Settings> chosen_settings() const {
        server::Settings settings;
        // No listener can ask for any free port.
        if (port_ == 0) {
            settings.port = 0;
        } else if (port_) {
            settings.listener = listener_name;
        }
        if (!script_) {
            return settings;
        }
        return server::load_scripts({{*script_}}).map([&](const auto& /*readable*/) {
            settings.mqsc = std::filesystem::absolute(*script_);
            return settings;
        });
    }

    void report(const Place& place, std::size_t objects) const {
        say("Quoin queue manager '{}' created.", name_);
        say("Directory '{}' created.", place.folder.native());
        say("Creating or replacing default objects for queue manager '{}'.", name_);
        say("Default objects statistics : {} created. 0 replaced. 0 failed.", objects);
    }

    std::string name_;
    std::optional<std::string> description_;
    std::optional<std::string> transmission_queue_;
    std::optional<std::string> dead_letter_queue_;
    std::optional<std::string> script_;
    std::optional<std::int64_t> max_handles_;
    std::optional<std::int64_t> trigger_interval_;
    std::optional<std::int64_t> max_uncommitted_;
    std::optional<std::int64_t> port_;
    bool make_default_ = false;

    bool ignored_flag_ = false;
    std::string ignored_text_;
    std::optional<std::int64_t> ignored_number_;
};

}  // namespace

std::unique_ptr<Subcommand> make_crtmqm() {
    return std::make_unique<Crtmqm>();
}

}  // namespace quoin::cli
