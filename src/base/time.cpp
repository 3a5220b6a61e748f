#include "base/time.hpp"

#include <array>
#include <cstdio>

namespace quoin {

CalendarTime calendar_time(WallTime time) {
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date{midnight};
    const std::chrono::hh_mm_ss clock{time - midnight};
    return {
        .year = static_cast<int>(date.year()),
        .month = static_cast<unsigned>(date.month()),
        .day = static_cast<unsigned>(date.day()),
        .hour = static_cast<unsigned>(clock.hours().count()),
        .minute = static_cast<unsigned>(clock.minutes().count()),
        .second = static_cast<unsigned>(clock.seconds().count()),
        .hundredth = static_cast<unsigned>(clock.subseconds().count() / 10'000),
    };
}

// These use the C library and not fmt, because the MQI library links this file and should bring
// no dependency into an application.

std::string attribute_date(WallTime time) {
    const CalendarTime parts = calendar_time(time);
    std::array<char, 40> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%04d-%02u-%02u", parts.year,
                                    parts.month, parts.day));
    return text.data();
}

std::string attribute_time(WallTime time) {
    const CalendarTime parts = calendar_time(time);
    std::array<char, 40> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%02u.%02u.%02u", parts.hour,
                                    parts.minute, parts.second));
    return text.data();
}

}  // namespace quoin
