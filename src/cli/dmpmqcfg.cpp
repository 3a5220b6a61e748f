// `dmpmqcfg`: writes a queue manager's definitions as a script that makes them again.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

constexpr int exit_not_dumped = 20;

/// One display, in the order of the script: what others refer to comes first.
struct Part {
    /// The words for `-t` that choose it.
    std::string_view type;
    std::string_view synonym;
    /// The word for `-x`.
    std::string_view export_type;
    /// `NAME` stands for the name that was asked for.
    std::string_view display;
};

constexpr Part parts[] = {
    {"qmgr", "qmgr", "object", "QMGR ALL"},
    {"queue", "q", "object", "QUEUE(NAME) ALL"},
    {"namelist", "nl", "object", "NAMELIST(NAME) ALL"},
    {"process", "prcs", "object", "PROCESS(NAME) ALL"},
    {"channel", "chl", "object", "CHANNEL(NAME) ALL WHERE(CHLTYPE NE CLNTCONN)"},
    {"clntconn", "clcn", "object", "CHANNEL(NAME) CHLTYPE(CLNTCONN) ALL"},
    {"authinfo", "authinfo", "object", "AUTHINFO(NAME) ALL"},
    {"listener", "lstr", "object", "LISTENER(NAME) ALL"},
    {"service", "srvc", "object", "SERVICE(NAME) ALL"},
    {"comminfo", "comminfo", "object", "COMMINFO(NAME) ALL"},
    {"topic", "top", "object", "TOPIC(NAME) ALL"},
    {"all", "all", "sub", "SUB(NAME) DISTYPE(DEFINED) ALL"},
    {"channel", "chl", "chlauth", "CHLAUTH(NAME) ALL"},
    {"queue", "q", "policy", "POLICY(NAME) ALL"},
};

std::string on_one_line(std::string_view script) {
    std::string text;
    for (const absl::string_view line :
         absl::StrSplit(std::string{script}, '\n', absl::SkipEmpty{})) {
        if (line.front() == '*') {
            continue;
        }
        const bool goes_on = line.back() == '+';
        const absl::string_view words = absl::StripLeadingAsciiWhitespace(line);
        text.append(words.data(), words.size() - (goes_on ? 1 : 0));
        text += goes_on ? "" : "\n";
    }
    return text;
}

class Dmpmqcfg final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "dmpmqcfg",
            .summary = "Write a queue manager's definitions as an MQSC script",
            .options{
                {"-m", &destination_.queue_manager, "The queue manager, if not the default one",
                 "NAME"},
                {"-a", &all_attributes_, "Write every attribute, not just those that were changed"},
                {"-n", &name_, "Only objects of this name, which may end in *", "NAME"},
                {"-t", &type_,
                 "Only one type: qmgr, queue, namelist, process, channel, clntconn, authinfo, "
                 "listener, service, comminfo or topic",
                 "TYPE"},
                {"-x", &export_type_, "Only one of: object, sub, chlauth, authrec, policy", "PART"},
                {"-o", &layout_, "mqsc for an attribute to a line, or 1line for a command", "FORM"},
                {"-c", &client_, "With the word default: connect as a client, through MQSERVER",
                 "default"},
                {"-u", &user_, "Connect as this user; the password is read from input", "USER"},
                {"-z", &is_quiet_, "Do not warn of passwords that are left out"},
            },
            .details =
                "runmqsc loads the script. Passwords are not in it: set them again.\n\n"
                "Exit codes: 0 written, 20 not written, or not whole.",
            .syntax = Syntax::ibm,
            .misuse_code = exit_not_dumped};
    }

    int run() override {
        const StandardOutput output;
        const auto written =
            check_options()
                .and_then([&] { return connect(); })
                .and_then([&](const Session& session) { return script(session); })
                .and_then([&](const std::string& text) { return output.write(text); });
        if (!written) {
            fmt::print(stderr, "dmpmqcfg: {}\n", escaped(written.error().message));
        }
        return written ? 0 : exit_not_dumped;
    }

private:
    Result<void> check_options() {
        for (std::string* word : {&type_, &export_type_, &layout_}) {
            absl::AsciiStrToLower(word);
        }
        if (std::ranges::none_of(parts, [&](const Part& part) { return has_type(part); })) {
            return fail(fmt::format("-t {} is no type of object: see dmpmqcfg -h", type_));
        }
        if (export_type_ != "all" && export_type_ != "authrec" &&
            std::ranges::count(parts, export_type_, &Part::export_type) == 0) {
            return fail("-x takes all, object, sub, chlauth, authrec or policy");
        }
        if (layout_ != "mqsc" && layout_ != "1line") {
            return fail("-o takes mqsc or 1line");
        }
        if (client_ && absl::AsciiStrToLower(*client_) != "default") {
            return fail("-c takes only the word default: give the channel in MQSERVER");
        }
        return {};
    }

    Result<Session> connect() {
        destination_.binding = client_ ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING;
        if (user_) {
            auto password = read_password();
            if (!password) {
                return failure_of(password);
            }
            destination_.login = Login{*user_, std::move(*password)};
        }
        return cli::connect(destination_);
    }

    [[nodiscard]] bool has_type(const Part& part) const {
        return type_ == "all" || type_ == part.type || type_ == part.synonym;
    }

    [[nodiscard]] bool exports(std::string_view type) const {
        return export_type_ == "all" || export_type_ == type;
    }

    [[nodiscard]] std::vector<std::string> displays() const {
        std::vector<std::string> found;
        std::vector<std::string> records;
        const std::string name = admin::mqsc::in_quotes(name_);
        for (const Part& part : parts) {
            if (!has_type(part) || (part.type == "qmgr" && name_ != "*" && type_ == "all")) {
                continue;
            }
            if (exports(part.export_type)) {
                found.push_back(
                    absl::StrReplaceAll(std::string{part.display}, {{"(NAME)", '(' + name + ')'}}));
            }
            if (exports("authrec") && part.export_type == "object" && !is_whole()) {
                records.push_back(fmt::format(
                    "AUTHREC OBJTYPE({}){}", absl::AsciiStrToUpper(std::string{part.type}),
                    name_ == "*" || part.type == "qmgr" ? "" : " PROFILE(" + name + ')'));
            }
        }
        if (exports("authrec") && is_whole()) {
            records.emplace_back("AUTHREC");
        }
        found.insert(found.end(), records.begin(), records.end());
        return found;
    }

    [[nodiscard]] bool is_whole() const { return type_ == "all" && name_ == "*"; }

    /// All of it or none, so that a script that stops short is never taken for a whole one.
    [[nodiscard]] Result<std::string> script(const Session& session) const {
        std::string text;
        for (const std::string& display : displays()) {
            const auto response = client::run_command(
                session.handle(),
                fmt::format("DISPLAY {} SCRIPT({})", display, all_attributes_ ? "FULL" : "BRIEF"));
            if (!response) {
                return cannot("display " + display, response.error());
            }
            if (response->outcome != wire::CommandOutcome::succeeded) {
                return fail(fmt::format("DISPLAY {} failed: {}", display, response->text));
            }
            text += response->text;
        }
        if (text.find("\n*") != std::string::npos && !is_quiet_) {
            fmt::print(stderr, "dmpmqcfg: passwords are left out; set them again after loading\n");
        }
        return fmt::format("* Queue manager name: {}\n{}",
                           session.queue_manager_name().value_or(""),
                           layout_ == "mqsc" ? text : on_one_line(text));
    }

    Destination destination_;
    std::string name_ = "*";
    std::string type_ = "all";
    std::string export_type_ = "all";
    std::string layout_ = "mqsc";
    std::optional<std::string> client_;
    std::optional<std::string> user_;
    bool all_attributes_ = false;
    bool is_quiet_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_dmpmqcfg() {
    return std::make_unique<Dmpmqcfg>();
}

}  // namespace quoin::cli
