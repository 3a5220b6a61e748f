#include "sizing/interpolation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/numbers.hpp"

namespace quoin::sizing {
namespace {

using document::size_text;

double busy_cpus_of(const Measurement& row) {
    return row.rate * (row.saturated_cpu_ms > 0 ? row.saturated_cpu_ms : row.cpu_ms) / 1000;
}

Cost cost_of_row(const Measurement& row, std::string working) {
    return {.cpu_ms = row.cpu_ms,
            .rate = row.rate,
            .busy_percent = row.busy_percent,
            .working = std::move(working),
            .busy_cpus = busy_cpus_of(row),
            .instances = row.instances};
}

Cost cost_on_line(std::size_t size, const Measurement& low, const Measurement& high) {
    const double share =
        static_cast<double>(size - low.size) / static_cast<double>(high.size - low.size);
    const auto along = [&](double from, double to) {
        const double value = from + (to - from) * share;
        return share > 1 ? std::max(value, to) : value;
    };
    const bool has_rates = low.rate > 0 && high.rate > 0;
    const bool has_busy = low.busy_percent > 0 && high.busy_percent > 0;
    const double busy = share > 1 ? high.busy_percent : along(low.busy_percent, high.busy_percent);
    return {
        .cpu_ms = along(low.cpu_ms, high.cpu_ms),
        .rate = has_rates ? 1 / along(1 / low.rate, 1 / high.rate) : 0,
        .busy_percent = has_busy ? busy : 0,
        .working = fmt::format("{0} {1} and {2}: {3} + ({4} - {3}) x {5}",
                               share > 1 ? "extrapolated from" : "interpolated between",
                               size_text(low.size), size_text(high.size), figure(low.cpu_ms),
                               figure(high.cpu_ms), figure(share)),
        .is_derived = true,
        .busy_cpus = share > 1 ? busy_cpus_of(high) : along(busy_cpus_of(low), busy_cpus_of(high)),
        .instances = low.instances == high.instances ? low.instances : 0};
}

Cost cost_outside(std::size_t size, std::span<const Measurement> rows) {
    const Measurement& first = rows.front();
    const Measurement& last = rows.back();
    if (size < first.size) {
        return cost_of_row(first, "as at the smallest size, " + size_text(first.size));
    }
    if (rows.size() == 1) {
        const double times = static_cast<double>(size) / static_cast<double>(last.size);
        Cost cost = cost_of_row(
            last, fmt::format("extrapolated in proportion from the only size, {}: {} x {}",
                              size_text(last.size), figure(last.cpu_ms), figure(times)));
        cost.cpu_ms *= times;
        cost.rate /= times;
        return cost;
    }
    const Measurement& before = rows[rows.size() - 2];
    Cost cost = cost_on_line(size, before, last);
    if (last.cpu_ms <= before.cpu_ms) {
        cost.working = "as at the largest size, " + size_text(last.size);
    }
    return cost;
}

}  // namespace

Cost cost_at(std::size_t size, std::span<const Measurement> rows) {
    if (rows.front().size == 0) {
        return cost_of_row(rows.front(), "the only row, which gives no size");
    }
    if (size < rows.front().size || size > rows.back().size) {
        Cost cost = cost_outside(size, rows);
        cost.is_derived = size > rows.back().size;
        cost.is_outside_range = true;
        return cost;
    }
    const auto high = std::ranges::lower_bound(rows, size, {}, &Measurement::size);
    return high->size == size ? cost_of_row(*high, "at " + size_text(size))
                              : cost_on_line(size, *(high - 1), *high);
}

}  // namespace quoin::sizing
