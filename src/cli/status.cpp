// `quoin status`: a running queue manager, and how full and how busy its queues are.
#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <cmqc.h>
#include <fmt/core.h>

#include "cli/control.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"
#include "server/group/control.hpp"

namespace quoin::cli {
namespace {

/// Values by MQSC keyword.
using Row = std::map<std::string, std::string, std::less<>>;

/// Reads a display in which no value holds a blank.
std::vector<Row> rows_of(const std::string& display) {
    std::vector<Row> rows;
    for (const auto item : absl::StrSplit(display, absl::ByAnyChar(" \n"))) {
        const auto open = item.find('(');
        if (open == absl::string_view::npos) {
            continue;
        }
        const std::string keyword{item.substr(0, open)};
        if (rows.empty() || keyword == "QUEUE") {
            rows.emplace_back();
        }
        rows.back()[keyword] = std::string{item.substr(open + 1, item.size() - open - 2)};
    }
    return rows;
}

std::string_view cell(const Row& row, std::string_view keyword) {
    const auto found = row.find(keyword);
    return found == row.end() ? std::string_view{"-"} : found->second;
}

std::string table_of(std::vector<Row> rows) {
    rows.insert(rows.begin(), Row{{"QUEUE", "QUEUE"},
                                  {"TYPE", "TYPE"},
                                  {"CURDEPTH", "DEPTH"},
                                  {"MAXDEPTH", "MAXDEPTH"},
                                  {"IPPROCS", "GETTERS"},
                                  {"OPPROCS", "PUTTERS"}});
    std::size_t width = 0;
    for (const Row& row : rows) {
        width = std::max(width, cell(row, "QUEUE").size());
    }
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("{:<{}}  {:<7} {:>9} {:>10} {:>8} {:>8}\n", cell(row, "QUEUE"), width,
                            cell(row, "TYPE"), cell(row, "CURDEPTH"), cell(row, "MAXDEPTH"),
                            cell(row, "IPPROCS"), cell(row, "OPPROCS"));
    }
    return text;
}

class Status final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "status",
                .summary = "Show a running queue manager and the depth of its queues",
                .options = {manager_option(destination_),
                            {"-a,--all", &all_, "Include the SYSTEM queues"}},
                .details =
                    R"(GETTERS and PUTTERS count the handles that are open for input and for output.

Exit codes: 0 done, 1 failed or not running, 2 bad command line.)"};
    }

    int run() override {
        const StandardOutput output;
        const auto shown =
            report().and_then([&](const std::string& text) { return output.write(text); });
        return shown ? 0 : complain("status", shown.error());
    }

private:
    /// One that does not lead has no queue manager to ask.
    [[nodiscard]] Result<std::string> report_on_follower() const {
        const std::string& name = destination_.queue_manager;
        const auto found = find_existing(name.empty() ? std::nullopt : std::optional{name});
        if (!found || !found->status.holder ||
            found->status.holder->phase != server::Phase::replica ||
            binding_from_environment() == MQCNO_CLIENT_BINDING) {
            return fail("it is not a follower");
        }
        return server::group::ask_for_report(found->folder).map([&](const replica::Report& group) {
            return fmt::format("Queue manager  {}\nStatus         {}\nData           {}\n{}",
                               found->name.view(), server::text_of(found->status),
                               found->folder.native(), replica::describe(group));
        });
    }

    [[nodiscard]] Result<std::string> report() const {
        const auto session = Session::connect(destination_);
        if (!session) {
            return report_on_follower().map_error(
                [&](const Error&) { return cannot("connect", session.error()).value(); });
        }
        const auto summary = client::server_status(session->handle());
        if (!summary) {
            return cannot("ask for the status", summary.error());
        }
        const auto display = client::run_command(
            session->handle(), "DISPLAY QUEUE(*) CURDEPTH MAXDEPTH IPPROCS OPPROCS");
        if (!display) {
            return cannot("list the queues", display.error());
        }
        std::vector<Row> rows = rows_of(display->text);
        std::erase_if(rows, [&](const Row& row) {
            return !all_ && cell(row, "QUEUE").starts_with("SYSTEM.");
        });
        return fmt::format("{}{}\n{}", *summary, summary->ends_with('\n') ? "" : "\n",
                           rows.empty() ? "No queues yet. Try: quoin mqsc 'DEFINE QLOCAL(ORDERS)'\n"
                                        : table_of(std::move(rows)));
    }

    Destination destination_;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_status() {
    return std::make_unique<Status>();
}

}  // namespace quoin::cli
