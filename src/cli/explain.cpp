// `quoin explain`: whether a user would get in and could use an object, and which rules decide.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "admin/mqsc/spelling.hpp"
#include "cli/authority/command.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

using admin::mqsc::in_quotes;
using security::ObjectType;

constexpr int refused = 3;

class Explain final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "explain",
            .summary = "Say whether a user would be let in and could use an object, and why",
            .options = {{"--user", &user_, "Who it claims to be, or logs in as", "NAME"},
                        {"--partner", &partner_, "In place of a user, the queue manager that calls",
                         "NAME"},
                        {"--channel", &channel_, "Its channel. Without one, it is a local program",
                         "NAME"},
                        {"--address", &address_, "Its IP address (default 127.0.0.1)", "ADDRESS"},
                        {"--object", &object_, "The name of what it uses", "NAME"},
                        {"--type", &type_, "queue (the default), topic, qmgr, channel and so on",
                         "TYPE"},
                        {"--topic", &topic_, "A topic string that it uses", "STRING"},
                        {"--for", &wanted_, "What it does, such as put or get,inq", "AUTHORITIES"},
                        manager_option(destination_)},
            .details =
                "  quoin explain --user app --channel DEV.APP.SVRCONN --object ORDERS --for put\n"
                "  quoin explain --user app --topic prices/eu --for sub\n"
                "  quoin explain --partner QM2 --channel QM2.QM1 --object ORDERS --for "
                "put,setall\n\n"
                "Exit codes: 0 allowed, 3 refused, 1 failed or not running, 2 bad command line."};
    }

    int run() override {
        const Result<std::string> command = question();
        if (!command) {
            complain("explain", command.error());
            return usage().misuse_code;
        }
        const Result<std::string> answer = ask(*command);
        if (!answer) {
            return complain("explain", answer.error());
        }
        const bool is_refused = answer->find("\n   NO ") != std::string::npos;
        const auto shown =
            StandardOutput{}.write(*answer + (is_refused ? "Refused.\n" : "Allowed.\n"));
        if (!shown) {
            return complain("explain", shown.error());
        }
        return is_refused ? refused : 0;
    }

private:
    [[nodiscard]] Result<std::string> question() const {
        if (user_.has_value() == partner_.has_value()) {
            return fail("say who it is, with either --user or --partner");
        }
        if (partner_ && !channel_) {
            return fail("--partner needs --channel");
        }
        if (address_ && !channel_) {
            return fail("--address needs --channel, since a local program has none");
        }
        std::string text = "DISPLAY ACCESS";
        for (const auto& [keyword, value] : {std::pair{"PRINCIPAL", &user_},
                                             {"QMNAME", &partner_},
                                             {"CHANNEL", &channel_},
                                             {"ADDRESS", &address_},
                                             {"OBJNAME", &object_},
                                             {"TOPICSTR", &topic_}}) {
            text += *value ? fmt::format(" {}({})", keyword, in_quotes(**value)) : "";
        }
        if (!object_ && !topic_ && !type_ && !wanted_) {
            return text;
        }
        const auto type = object_type_spelled(type_.value_or(topic_ ? "topic" : "queue"));
        if (!type || (topic_ && type != ObjectType::topic)) {
            return fail(fmt::format("'{}' is not {}", escaped(type_.value_or("")),
                                    type ? "a type that has a topic string" : "a type of object"));
        }
        if (!object_ && !topic_ && type != ObjectType::queue_manager) {
            return fail("name what it uses, with --object or --topic");
        }
        return authorities().map([&](const std::string& list) {
            return fmt::format("{} OBJTYPE({}) AUTHLIST({})", text, word_of(*type), list);
        });
    }

    [[nodiscard]] Result<std::string> authorities() const {
        if (!wanted_) {
            return fail("say what it does, as with --for put");
        }
        std::string list = absl::AsciiStrToUpper(*wanted_);
        const std::vector<std::string> words = absl::StrSplit(list, ',');
        for (const std::string& word : words) {
            if (!security::authority_named(word)) {
                return fail(
                    fmt::format("'{}' is not an authority, such as put, get, browse, inq, "
                                "pub or sub",
                                escaped(absl::AsciiStrToLower(word))));
            }
        }
        return list;
    }

    [[nodiscard]] Result<std::string> ask(const std::string& command) const {
        const auto session = Session::connect(destination_);
        if (!session) {
            return cannot("connect", session.error());
        }
        const auto response = client::run_command(session->handle(), command);
        if (!response) {
            return cannot("ask", response.error());
        }
        if (response->outcome != wire::CommandOutcome::succeeded) {
            return fail(std::string{absl::StripTrailingAsciiWhitespace(response->text)});
        }
        return response->text;
    }

    Destination destination_;
    std::optional<std::string> user_;
    std::optional<std::string> partner_;
    std::optional<std::string> channel_;
    std::optional<std::string> address_;
    std::optional<std::string> object_;
    std::optional<std::string> type_;
    std::optional<std::string> topic_;
    std::optional<std::string> wanted_;
};

}  // namespace

std::unique_ptr<Subcommand> make_explain() {
    return std::make_unique<Explain>();
}

}  // namespace quoin::cli
