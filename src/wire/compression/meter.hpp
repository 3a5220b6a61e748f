// The averages behind COMPRATE and COMPTIME, over the messages that pass in either direction.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>

#include "wire/compression/methods.hpp"

namespace quoin::wire {

class CompressionMeter {
public:
    void add_segment(std::size_t whole_size, std::size_t sent_size, std::chrono::nanoseconds spent);
    void finish_message();

    /// Sets the rate and the time, unless there has been no message.
    void report(CompressionStatus& status) const;

private:
    struct Cost {
        double whole_size = 0;
        double sent_size = 0;
        double microseconds = 0;
    };

    /// Roughly how many messages each average remembers.
    static constexpr std::array<double, 2> memories{16, 256};

    Cost in_hand_;
    std::array<Cost, memories.size()> averages_;
    double messages_ = 0;
};

}  // namespace quoin::wire
