#include "cli/bench/report.hpp"

#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "client/handles.hpp"

namespace quoin::cli::bench {
namespace {

struct Percentile {
    const char* name;
    std::uint64_t per_mille;

    [[nodiscard]] double microseconds_in(const Measurement& measurement) const {
        const auto time = measurement.latencies.at_per_mille(per_mille);
        return std::chrono::duration<double, std::micro>{time}.count();
    }
};

constexpr std::array<Percentile, 5> percentiles{
    {{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p99.9", 999}, {"max", 1000}}};

double rate_of(const Measurement& measurement) {
    return static_cast<double>(measurement.latencies.count()) / measurement.elapsed.count();
}

const char* calls_of(const Workload& workload) {
    return workload.is_chained ? "chained" : "plain";
}

std::string way_to(const Subject& subject) {
    std::string way;
    for (const auto& [channel, address] : subject.channels) {
        way += fmt::format("{}channel {} at {}", way.empty() ? "" : ", or ", channel, address);
    }
    return way.empty() ? "local" : way;
}

}  // namespace

Subject subject_of(const Session& session, std::string queue_manager) {
    Subject subject{std::move(queue_manager), {}};
    // The library's own record, since the environment only tells what was asked for.
    const auto connection = client::find_connection(session.handle()).value();
    for (const client::ClientChannel& channel : connection->route.channels) {
        for (const auto& [host, port] : channel.addresses) {
            subject.channels.push_back(
                {std::string{channel.name.view()}, fmt::format("{}({})", host, port)});
        }
    }
    return subject;
}

std::string heading(const Subject& subject, const Workload& workload) {
    return fmt::format(
        "Queue manager  {}\n"
        "Connection     {}\n"
        "Workload       {} requester{}, {} bytes, {}persistent, {} calls\n"
        "Time           {} s, after {} s of warm-up\n",
        subject.queue_manager, way_to(subject), workload.requesters,
        workload.requesters == 1 ? "" : "s", workload.size, workload.is_persistent ? "" : "non-",
        calls_of(workload), workload.duration.count(), workload.warm_up.count());
}

std::string figures(const Measurement& measurement) {
    std::string text = fmt::format(
        "Round trips    {} in {:.2f} s, each reply checked\n"
        "Rate           {:.1f} a second\n",
        measurement.latencies.count(), measurement.elapsed.count(), rate_of(measurement));
    for (const Percentile& each : percentiles) {
        text += fmt::format("Latency {:<7}{:.3f} ms\n", each.name,
                            each.microseconds_in(measurement) / 1000);
    }
    return text;
}

std::string as_json(const Subject& subject, const Workload& workload,
                    const Measurement& measurement) {
    using Object = nlohmann::ordered_json;
    Object report{{"queue_manager", subject.queue_manager},
                  {"connection", subject.channels.empty() ? "local" : "client"},
                  {"channels", Object::array()},
                  {"model", workload.model},
                  {"requesters", workload.requesters},
                  {"size", workload.size},
                  {"persistent", workload.is_persistent},
                  {"calls", calls_of(workload)},
                  {"warm_up_seconds", workload.warm_up.count()},
                  {"seconds", measurement.elapsed.count()},
                  {"round_trips", measurement.latencies.count()},
                  {"round_trips_per_second", rate_of(measurement)}};
    for (const auto& [channel, address] : subject.channels) {
        report["channels"].push_back(Object{{"channel", channel}, {"address", address}});
    }
    for (const Percentile& each : percentiles) {
        report["latency_microseconds"][each.name] = each.microseconds_in(measurement);
    }
    return report.dump(-1, ' ', false, Object::error_handler_t::replace) + '\n';
}

}  // namespace quoin::cli::bench
