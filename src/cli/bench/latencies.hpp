// Any number of times, in a fixed amount of memory. Pure.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace quoin::cli::bench {

class Latencies {
public:
    Latencies();

    void add(std::chrono::nanoseconds time);
    void add(const Latencies& others);

    [[nodiscard]] std::uint64_t count() const { return count_; }

    /// The time that so many in a thousand did not exceed. It is rounded up by less than 1%, but
    /// never past the longest.
    [[nodiscard]] std::chrono::nanoseconds at_per_mille(std::uint64_t per_mille) const;

private:
    std::vector<std::uint64_t> buckets_;
    std::uint64_t count_ = 0;
    std::chrono::nanoseconds longest_{};
};

}  // namespace quoin::cli::bench
