// The figures of a plan, as a planner types them. An error says what is wrong and what to write.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "sizing/report.hpp"

namespace quoin::sizing {

struct Peak {
    [[nodiscard]] double per_second() const { return messages / seconds; }

    double messages = 0;
    double seconds = 1;
};

/// `200/s`, `720k/h`, `1,000,000/day`, `200 messages per second`, `3000/5min`, or `200` a second.
Result<Peak> parse_peak(std::string_view text);

/// Messages in a day: `460000`, `460,000`, `460k` or `460000/day`.
Result<double> parse_daily(std::string_view text);

/// In percent: `70` or `70%`.
Result<double> parse_max_load(std::string_view text);

/// A number above 0.
Result<double> parse_factor(std::string_view text);

Result<std::size_t> parse_message_size(std::string_view text);

/// `xml`, or `non-xml` or `json`.
Result<Content> parse_content(std::string_view text);

}  // namespace quoin::sizing
