#include "sizing/measuring/point.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

#include "flow/flow_file.hpp"
#include "sizing/measuring/flow_process.hpp"
#include "sizing/measuring/load.hpp"
#include "sizing/measuring/machine.hpp"
#include "sizing/measuring/must.hpp"
#include "sizing/measuring/pattern_stage.hpp"

namespace quoin::sizing {
namespace {

/// With more, the queue manager's one thread is the limit anyway.
constexpr std::size_t most_usual_instances = 16;
/// Enough that an instance never waits for a message, while others wait for the disk.
constexpr std::size_t senders_for_an_instance = 4;
constexpr std::size_t fewest_paced = 3;
/// These bound the memory, and what a flow can log.
constexpr std::size_t most_bytes_under_way = 64 * 1024 * 1024;
constexpr std::size_t most_bytes_in_a_spell = 256 * 1024 * 1024;

/// What a spell cost.
struct Bill {
    Tally tally;
    double flow_seconds;
    double queue_manager_seconds;

    [[nodiscard]] double seconds() const { return flow_seconds + queue_manager_seconds; }

    [[nodiscard]] double milliseconds_each(double total_seconds) const {
        return 1000 * total_seconds / static_cast<double>(tally.messages);
    }
};

std::string property_text(const flow::Message& message, std::string_view name) {
    const message::PropertyValue* value = message.properties.find(name);
    return value != nullptr ? message::to_text(*value) : "";
}

/// A running flow, and the load on it.
class Experiment {
public:
    Experiment(const Workshop& workshop, const Workload& workload, const Itinerary& itinerary,
               std::size_t instances)
        : workshop_(workshop),
          inspector_(itinerary, workload.is_predictable),
          process_({workload.path, "--flow", workload.flow, "-m", measuring_queue_manager,
                    "--instances", std::to_string(instances)},
                   workshop.folder / "flow.log"),
          size_(std::max<std::size_t>(workload.body.size(), 1)),
          senders_(std::min(senders_for_an_instance * instances,
                            std::max<std::size_t>(most_bytes_under_way / size_, 2))),
          load_(itinerary, inspector_, senders_, instances) {
        if (!itinerary.error_queue.empty()) {
            errors_.emplace(kit::Connection{measuring_queue_manager}, itinerary.error_queue,
                            MQOO_INPUT_SHARED);
        }
    }

    /// So that the flow and the back ends take their time to end together.
    ~Experiment() { process_.dismiss(); }

    Experiment(const Experiment&) = delete;
    Experiment& operator=(const Experiment&) = delete;

    void fill_in(Finding& finding) {
        await_flow();
        // The least counts matter only for messages so slow that few would fit in the time.
        run(workshop_.length / 6, 0, std::max<std::size_t>(senders_ / senders_for_an_instance, 1));
        const Bill peak = run(workshop_.length / 2, 0, senders_);
        const Bill paced = run(workshop_.length, peak.tally.rate() / 2, fewest_paced);
        load_.check_nothing_is_left();
        watch();

        Measurement& row = finding.measurement;
        row.rate = peak.tally.rate();
        row.busy_percent = 100 * peak.seconds() / peak.tally.elapsed.count() / this_machine().cores;
        row.saturated_cpu_ms = peak.milliseconds_each(peak.seconds());
        row.paced_rate = paced.tally.rate();
        row.cpu_ms = paced.milliseconds_each(paced.seconds());
        row.flow_cpu_ms = paced.milliseconds_each(paced.flow_seconds);
        row.queue_manager_cpu_ms = paced.milliseconds_each(paced.queue_manager_seconds);
        finding.has_varied = inspector_.surprises() > 0;
    }

    [[nodiscard]] std::size_t messages() const { return messages_; }

private:
    void await_flow() {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (!process_.is_ready()) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw std::runtime_error{"the flow did not start. " + process_.last_words()};
            }
            watch();
            std::this_thread::sleep_for(std::chrono::milliseconds{5});
        }
    }

    Bill run(Seconds length, double rate, std::size_t fewest) {
        const Spell spell{.length = length,
                          .rate = rate,
                          .fewest = fewest,
                          .most = std::max(most_bytes_in_a_spell / size_, fewest)};
        const double flow_before = cpu_seconds_of(process_.id());
        const double queue_manager_before = cpu_seconds_of(workshop_.queue_manager);
        try {
            const Tally tally = load_.run(spell, [this] { watch(); });
            messages_ += tally.messages;
            return {tally, cpu_seconds_of(process_.id()) - flow_before,
                    cpu_seconds_of(workshop_.queue_manager) - queue_manager_before};
        } catch (const Stall& stall) {
            throw std::runtime_error{fmt::format("{}. {}", stall.what(), process_.last_words())};
        }
    }

    void watch() {
        if (workshop_.is_interrupted()) {
            throw std::runtime_error{"interrupted"};
        }
        process_.check_running();
        if (std::optional<kit::Message> failed = errors_ ? errors_->get() : std::nullopt) {
            const flow::Message message = flow::Message::unpack(std::move(*failed));
            const std::string step = property_text(message, "FlowStep");
            throw std::runtime_error{fmt::format("a message went to {}{}{}: {}", errors_->name(),
                                                 step.empty() ? "" : " from ", step,
                                                 property_text(message, "FlowError"))};
        }
    }

    const Workshop& workshop_;
    Inspector inspector_;
    FlowProcess process_;
    std::size_t size_;
    std::size_t senders_;
    Load load_;
    std::optional<kit::Queue> errors_;
    std::size_t messages_ = 0;
};

/// Returns how many messages it took.
std::size_t measure_workload(Workload workload, const Workshop& workshop, Finding& finding) {
    const flow::FlowFile file = must(flow::FlowFile::read(workload.path));
    const flow::Flow& flow = *must(file.find(workload.flow));
    workload.flow = flow.name;
    const Itinerary itinerary = must(plan_itinerary(flow, workload));
    const auto carry_out = [&](const std::vector<std::string>& commands) {
        for (const std::string& command : commands) {
            must(workshop.command(command));
        }
    };

    carry_out(itinerary.preparations);
    std::size_t messages = 0;
    {
        const auto cores = static_cast<std::size_t>(this_machine().cores);
        const std::size_t usual =
            workload.is_predictable ? std::min(cores, most_usual_instances) : flow.instances;
        const std::size_t instances = workshop.instances.value_or(usual);
        finding.measurement.instances = static_cast<int>(instances);
        Experiment experiment{workshop, workload, itinerary, instances};
        experiment.fill_in(finding);
        messages = experiment.messages();
    }
    carry_out(itinerary.removals);
    return messages;
}

}  // namespace

Result<Finding> measure(const Point& point, const Workshop& workshop) {
    Finding finding{{.pattern = point.pattern,
                     .content = point.content,
                     .size = point.size,
                     .is_persistent = point.is_persistent}};
    try {
        if (point.workload) {
            measure_workload(*point.workload, workshop, finding);
        } else {
            const PatternStage stage{point, workshop.folder / "pattern"};
            stage.check_log(measure_workload(stage.workload(), workshop, finding));
        }
    } catch (const std::runtime_error& error) {
        return fail(error.what());
    }
    return finding;
}

}  // namespace quoin::sizing
