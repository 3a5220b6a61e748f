#include "flow/running/run.hpp"

#include <deque>
#include <thread>

#include <fmt/core.h>

#include "flow/running/instance.hpp"

namespace quoin::flow {
namespace {

template <typename T>
T value_or_outage(Result<T> result) {
    if (!result) {
        throw Outage{result.error().message};
    }
    return std::move(*result);
}

std::string origin_of(const Flow& flow) {
    if (flow.entrance) {
        return fmt::format("{} on {} port {}", flow.entrance->path, flow.entrance->address,
                           flow.entrance->port);
    }
    return flow.subscription
               ? fmt::format("{} by way of {}", flow.subscription->topic, flow.input_queue)
               : flow.input_queue;
}

class Process {
public:
    Process(const FlowFile& file, const RunSettings& settings) : file_(file), settings_(settings) {}

    /// Throws Outage.
    void add(const Flow& flow) {
        Desk* desk = flow.entrance
                         ? value_or_outage(reception_.add(*flow.entrance, flow.size_limit))
                         : nullptr;
        crews_.push_back(
            std::make_unique<Crew>(settings_.queue_manager, stop_, log_, rounds_, desk));
        Crew& crew = *crews_.back();
        const std::size_t count = settings_.instances.value_or(flow.instances);
        for (std::size_t made = 0; made < count; ++made) {
            instances_.push_back(make_receiver(value_or_outage(file_.copy(flow)), crew));
        }
        for (std::size_t index = 0; index < flow.junctions.size(); ++index) {
            Watch& watch =
                watches_.emplace_back(settings_.queue_manager, *flow.junctions[index],
                                      flow.entrance ? std::optional{rounds_.run()} : std::nullopt);
            for (std::size_t made = 0; made < count; ++made) {
                instances_.push_back(
                    make_collector(value_or_outage(file_.copy(flow)), crew, index, watch));
            }
        }
        if (flow.subscription) {
            Link{settings_.queue_manager}.subscribe(*flow.subscription, flow.input_queue);
        }
        announcements_.push_back(fmt::format("Running {} from {}, with {} instance{}", flow.name,
                                             origin_of(flow), count, count == 1 ? "" : "s"));
    }

    Result<void> run() {
        if (Result<void> started = reception_.start(); !started) {
            return started;
        }
        for (const std::string& line : announcements_) {
            log_.information(line);
        }
        std::vector<std::jthread> threads;
        threads.reserve(instances_.size());
        for (const std::unique_ptr<Instance>& instance : instances_) {
            threads.emplace_back([&instance] { instance->run(); });
        }
        log_.information("Ready");
        threads.clear();
        log_.information("Stopped");
        return {};
    }

private:
    const FlowFile& file_;
    const RunSettings& settings_;
    kit::StopSignals stop_;
    FlowLog log_;
    Rounds rounds_;
    Reception reception_{log_};
    std::vector<std::unique_ptr<Crew>> crews_;
    std::deque<Watch> watches_;
    std::vector<std::unique_ptr<Instance>> instances_;
    std::vector<std::string> announcements_;
};

}  // namespace

Result<void> run_flows(const FlowFile& file, std::span<const Flow* const> flows,
                       const RunSettings& settings) {
    Process process{file, settings};
    for (const Flow* flow : flows) {
        try {
            process.add(*flow);
        } catch (const Outage& outage) {
            return fail(fmt::format("{} cannot start: {}", flow->name, outage.what()));
        }
    }
    return process.run();
}

}  // namespace quoin::flow
