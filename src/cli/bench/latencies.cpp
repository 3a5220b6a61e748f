#include "cli/bench/latencies.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace quoin::cli::bench {
namespace {

/// Each doubling of the time is divided into this many buckets.
constexpr std::uint64_t steps = 128;

constexpr std::uint64_t bucket_of(std::uint64_t time) {
    const auto shift = static_cast<unsigned>(std::bit_width(time / (2 * steps)));
    return shift * steps + (time >> shift);
}

constexpr std::uint64_t top_of(std::uint64_t bucket) {
    const std::uint64_t shift = std::max<std::uint64_t>(bucket / steps, 1) - 1;
    return ((bucket - shift * steps + 1) << shift) - 1;
}

constexpr bool is_rounded_closely(std::uint64_t time) {
    const std::uint64_t rounded = top_of(bucket_of(time));
    return rounded >= time && rounded - time <= time / 100;
}

static_assert(std::ranges::all_of(std::initializer_list<std::uint64_t>{0, 127, 128, 255, 256, 511,
                                                                       512, 1'000'000, INT64_MAX},
                                  is_rounded_closely));

}  // namespace

Latencies::Latencies() : buckets_(bucket_of(INT64_MAX) + 1) {}

void Latencies::add(std::chrono::nanoseconds time) {
    ++buckets_[bucket_of(static_cast<std::uint64_t>(time.count()))];
    ++count_;
    longest_ = std::max(longest_, time);
}

void Latencies::add(const Latencies& others) {
    std::ranges::transform(buckets_, others.buckets_, buckets_.begin(), std::plus{});
    count_ += others.count_;
    longest_ = std::max(longest_, others.longest_);
}

std::chrono::nanoseconds Latencies::at_per_mille(std::uint64_t per_mille) const {
    const std::uint64_t rank = (count_ * per_mille + 999) / 1000;
    std::uint64_t bucket = 0;
    for (std::uint64_t seen = buckets_[0]; seen < rank; seen += buckets_[bucket]) {
        ++bucket;
    }
    return std::min(std::chrono::nanoseconds{static_cast<std::int64_t>(top_of(bucket))}, longest_);
}

}  // namespace quoin::cli::bench
