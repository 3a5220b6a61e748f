// `quoin route`: where a put to a queue would go, and what removed each other candidate.
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

class Route final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "route",
            .summary = "Show where a put to a queue would go, and why not elsewhere",
            .options =
                {{"QUEUE", &queue_, "The queue, in its own letter case", {}, Presence::required},
                 {"--to", &target_, "The queue manager that the put would name", "NAME"},
                 manager_option(destination_)},
            .details =
                "RANK and PRIORITY are the CLWLRANK and CLWLPRTY of the channel, and then of the\n"
                "queue. Nothing is put, but a partial repository learns of the queue.\n\n"
                "Exit codes: 0 routed, 3 refused, 1 failed or not running, 2 bad command line."};
    }

    int run() override {
        constexpr int exit_refused = 3;
        const Result<std::string> answer = check_names().and_then([&] { return ask(); });
        const auto shown =
            answer.and_then([](const std::string& text) { return StandardOutput{}.write(text); });
        if (!shown) {
            return complain("route", shown.error());
        }
        return answer->find("\n   Refused with ") == std::string::npos ? 0 : exit_refused;
    }

private:
    [[nodiscard]] Result<void> check_names() const {
        if (!is_valid_name(queue_)) {
            return fail(fmt::format("'{}' is not a valid name for a queue", escaped(queue_)));
        }
        if (target_ && !is_valid_name(*target_)) {
            return fail(
                fmt::format("'{}' is not a valid name for a queue manager", escaped(*target_)));
        }
        return {};
    }

    [[nodiscard]] Result<std::string> ask() const {
        const auto session = Session::connect(destination_);
        if (!session) {
            return cannot("connect", session.error());
        }
        const auto response = client::run_command(
            session->handle(),
            fmt::format("DISPLAY ROUTE('{}') QMNAME('{}')", queue_, target_.value_or(" ")));
        if (!response) {
            return cannot("ask about " + queue_, response.error());
        }
        if (response->outcome != wire::CommandOutcome::succeeded) {
            return fail(std::string{absl::StripTrailingAsciiWhitespace(response->text)});
        }
        return response->text;
    }

    Destination destination_;
    std::string queue_;
    std::optional<std::string> target_;
};

}  // namespace

std::unique_ptr<Subcommand> make_route() {
    return std::make_unique<Route>();
}

}  // namespace quoin::cli
