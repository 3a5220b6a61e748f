// The two kinds of time. Neither is read here: see Runtime.
#pragma once

#include <chrono>
#include <string>

namespace quoin {

/// The time of day, which means the same after a restart but can jump. For expiry and time stamps.
using WallTime = std::chrono::sys_time<std::chrono::microseconds>;

/// Time that never jumps and means nothing after a restart. For waits.
using SteadyTime = std::chrono::time_point<std::chrono::steady_clock>;

/// A moment's parts in UTC.
struct CalendarTime {
    int year;
    unsigned month;
    unsigned day;
    unsigned hour;
    unsigned minute;
    unsigned second;
    unsigned hundredth;
};

CalendarTime calendar_time(WallTime time);

/// `2026-01-31`, as object attributes hold a date.
std::string attribute_date(WallTime time);

/// `23.59.01`, as object attributes hold a time.
std::string attribute_time(WallTime time);

}  // namespace quoin
