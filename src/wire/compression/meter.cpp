#include "wire/compression/meter.hpp"

#include <algorithm>
#include <cmath>

namespace quoin::wire {
namespace {

/// CHSTATUS has nine digits for a figure.
std::int32_t figure(double value) {
    return static_cast<std::int32_t>(std::lround(std::clamp(value, 0.0, 999'999'999.0)));
}

}  // namespace

void CompressionMeter::add_segment(std::size_t whole_size, std::size_t sent_size,
                                   std::chrono::nanoseconds spent) {
    in_hand_.whole_size += static_cast<double>(whole_size);
    in_hand_.sent_size += static_cast<double>(sent_size);
    in_hand_.microseconds += std::chrono::duration<double, std::micro>{spent}.count();
}

void CompressionMeter::finish_message() {
    ++messages_;
    for (std::size_t index = 0; index < averages_.size(); ++index) {
        const double weight = 1 / std::min(messages_, memories.at(index));
        for (const auto field : {&Cost::whole_size, &Cost::sent_size, &Cost::microseconds}) {
            double& average = averages_.at(index).*field;
            average += weight * (in_hand_.*field - average);
        }
    }
    in_hand_ = {};
}

void CompressionMeter::report(CompressionStatus& status) const {
    for (std::size_t index = 0; messages_ > 0 && index < averages_.size(); ++index) {
        const Cost& average = averages_.at(index);
        status.rate.at(index) = figure(100 * (1 - (average.sent_size / average.whole_size)));
        status.time.at(index) = figure(average.microseconds);
    }
}

}  // namespace quoin::wire
