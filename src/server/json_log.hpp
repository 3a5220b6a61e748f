// A log entry as one JSON object, with the names that IBM's JSON logs give their fields. Pure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace quoin::server {

/// What all of a process's entries have in common.
struct LogOrigin {
    std::string queue_manager;
    std::string host;
    std::int32_t process = 0;
};

/// One line with its end, in at most `longest` bytes: the text is cut to fit.
std::string json_entry(const LogOrigin& origin, WallTime time, std::string_view level,
                       std::string_view text, std::size_t longest);

}  // namespace quoin::server
