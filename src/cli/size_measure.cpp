// `quoin size measure`: what the patterns, or a user's flow, cost on this machine.
#include <sys/wait.h>

#include <chrono>
#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "cli/demo/playground.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"
#include "flow/flow.hpp"
#include "server/scripts.hpp"
#include "sizing/measuring/itinerary.hpp"
#include "sizing/measuring/machine.hpp"
#include "sizing/measuring/report_file.hpp"
#include "sizing/measuring/survey.hpp"

namespace quoin::cli {
namespace measuring {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::string_view command_name = "size measure";

void tell(const std::string& line) {
    fmt::print(stderr, "{}\n", escaped(line));
}

Result<Seconds> read_length(const std::string& text) {
    double seconds = 0;
    if (!absl::SimpleAtod(text, &seconds) || !(seconds >= 0.01 && seconds <= 600)) {
        return fail(fmt::format("--seconds takes a number from 0.01 to 600, not '{}'", text));
    }
    return Seconds{seconds};
}

std::string time_left(Seconds spent, std::size_t done, std::size_t total) {
    const long seconds =
        std::lround(spent.count() * static_cast<double>(total - done) / static_cast<double>(done));
    return fmt::format("{}:{:02} left", seconds / 60, seconds % 60);
}

Result<void> run_private_command(const std::string& command) {
    const auto response = Session::connect({sizing::measuring_queue_manager, MQCNO_LOCAL_BINDING})
                              .and_then([&](const Session& session) {
                                  return client::run_command(session.handle(), command);
                              });
    if (!response) {
        return cannot("reach the private queue manager", response.error());
    }
    return response->outcome == wire::CommandOutcome::succeeded
               ? Result<void>{}
               : fail(fmt::format("{} was refused: {}", command,
                                  server::in_one_line(response->text)));
}

Result<void> measure_points(const std::vector<sizing::Point>& points,
                            const sizing::Workshop& workshop, sizing::ReportFile& report) {
    const auto start = std::chrono::steady_clock::now();
    std::size_t done = 0;
    for (const sizing::Point& point : points) {
        const Result<sizing::Finding> finding = sizing::measure(point, workshop);
        if (!finding) {
            return fail(describe(point) + ": " + finding.error().message);
        }
        const sizing::Measurement& row = finding->measurement;
        if (Result<void> saved = report.add(row); !saved) {
            return saved;
        }
        ++done;
        tell(fmt::format("[{}/{}, {}] {}: {:.0f}/s, {:.3f} CPU ms", done, points.size(),
                         time_left(std::chrono::steady_clock::now() - start, done, points.size()),
                         describe(point), row.rate, row.cpu_ms));
        if (finding->has_varied) {
            tell(
                "Its outputs were all there, but differed from those of `quoin flow test`, as they "
                "do if they hold a time, an identifier or a real service's answer.");
        }
    }
    return {};
}

Result<void> measure_in(const demo::Playground& playground, const sizing::Survey& survey,
                        sizing::Workshop& workshop, sizing::ReportFile& report) {
    const bool needs_disk = std::ranges::any_of(survey.points, &sizing::Point::is_persistent);
    if (needs_disk && sizing::is_in_memory(playground.root())) {
        tell(
            fmt::format("Warning: {} is in memory, so persistent messages will seem too cheap. "
                        "Name a folder on the real disk with --data.",
                        playground.root().parent_path().native()));
    }
    playground.enter();
    workshop.folder = playground.root();
    return playground.add(QueueManagerName{sizing::measuring_queue_manager}, std::nullopt)
        .and_then([&](pid_t process) {
            workshop.queue_manager = process;
            return run_private_command(
                fmt::format("ALTER QMGR MAXMSGL({})", flow::Flow::largest_size_limit));
        })
        .and_then([&] { return measure_points(survey.points, workshop, report); });
}

class SizeMeasure final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = command_name,
            .summary = "Measure what each pattern of flow, or your own flow, costs on this machine",
            .options{
                {"--report", &report_path_, "The report to make or add to (quoin-report.json)",
                 "FILE"},
                {"--pattern", &choices_.patterns, "Only these patterns, such as queue,routing",
                 "NAMES"},
                {"--size", &choices_.sizes, "Message sizes (256B,2kB,20kB,200kB,2MB)", "SIZES"},
                {"--content", &choices_.content,
                 "xml, non-xml, json or both (both; xml with --flow)", "KIND"},
                {"--persistence", &choices_.persistence,
                 "persistent, non-persistent or both (both)", "KIND"},
                {"--seconds", &seconds_, "How long each row's steady load lasts (1)", "N"},
                {"--instances", Number{&instances_, 1, flow::Flow::most_instances},
                 "Of the flow (one for each core, up to 16; with --flow, as its file says)", "N"},
                {"--data", &data_, "A folder on the disk to measure with ($TMPDIR)", "FOLDER"},
                {"--flow", &choices_.flow_file,
                 "Measure your own flow. Its calls and logs are real", "FILE"},
                {"--name", &choices_.flow_name, "Which flow, if that file has several", "NAME"},
                {"--message", &choices_.message_files,
                 "A message for it, in place of generated orders. May be repeated", "FILE"},
                {"--answer", &choices_.answers, "What one of its back ends answers",
                 "QUEUE-OR-URL=FILE"},
                {"--jms", &choices_.is_jms, "Send the message as a JMS program would"},
                {"--property", &choices_.properties, "A property of the message", "NAME=VALUE"},
                {"--header", &choices_.headers, "A header of the web request", "NAME=VALUE"},
                {"--query", &choices_.query, "A parameter of the web request", "NAME=VALUE"},
            },
            .details =
                R"(It starts a private queue manager, and never touches your own. All the patterns take about
ten minutes, on a machine that should be otherwise idle. Ctrl-C keeps what has been measured.

Patterns: queue, parse, routing, transformation, jms, topic, aggregation, request-reply, http,
soap, http-call, log-file, log-queue, log-database.

Examples:
  quoin size measure --pattern queue,parse,routing --size 2kB
  quoin size measure --flow orders.yaml --message order.xml
  quoin size --report quoin-report.json --pattern routing --size 2kB --peak 200/s

Exit codes: 0 all was measured, 1 failed or interrupted, 2 bad command line or flow.)"};
    }

    int run() override {
        const Result<Seconds> length = read_length(seconds_);
        const auto survey = length.and_then([&](Seconds) { return sizing::plan_survey(choices_); });
        auto report = survey.and_then([&](const sizing::Survey&) {
            return sizing::ReportFile::open(report_path_, QUOIN_VERSION);
        });
        if (!report) {
            return complain(command_name, report.error(), exit_misused);
        }
        const StandardOutput output;
        Result<void> done = measure(*survey, *length, *report);
        if (const std::size_t count = report->news().measurements.size(); count > 0) {
            const Result<void> shown = output.write(tabulate(report->news()));
            done = done ? shown : done;
            tell(fmt::format("Saved {} of {} in {}.", count, survey->points.size(), report_path_));
        }
        return done ? 0 : complain(command_name, done.error());
    }

private:
    Result<void> measure(const sizing::Survey& survey, Seconds length,
                         sizing::ReportFile& report) const {
        if (!survey.real_effects.empty()) {
            tell(fmt::format("Warning: for each of thousands of messages, this flow really {}.",
                             fmt::join(survey.real_effects, ", and ")));
        }
        note_interruptions();
        sizing::Workshop workshop{.command = run_private_command,
                                  .is_interrupted = was_interrupted,
                                  .length = length,
                                  .instances = instances_};
        const Result<void> done =
            demo::Playground::make("measure", data_).and_then([&](auto playground) {
                return measure_in(*playground, survey, workshop, report);
            });
        if (workshop.queue_manager > 0) {
            waitpid(workshop.queue_manager, nullptr, 0);  // The playground has ended it.
        }
        return done;
    }

    sizing::SurveyChoices choices_;
    std::string report_path_ = "quoin-report.json";
    std::string seconds_ = "1";
    std::optional<std::int64_t> instances_;
    std::optional<std::string> data_;
};

}  // namespace
}  // namespace measuring

std::unique_ptr<Subcommand> make_size_measure() {
    return std::make_unique<measuring::SizeMeasure>();
}

}  // namespace quoin::cli
