#include "flow/running/flow_log.hpp"

#include <cstdio>

#include <fmt/core.h>

#include "base/escaping.hpp"
#include "flow/source.hpp"

namespace quoin::flow {

bool FlowLog::error_now_and_then(const std::string& text) {
    constexpr std::chrono::seconds quiet_time{30};
    const auto now = std::chrono::steady_clock::now();
    const std::scoped_lock lock{mutex_};
    std::erase_if(recent_, [&](const auto& each) { return now - each.second > quiet_time; });
    const bool is_new = recent_.emplace(text, now).second;
    if (is_new) {
        error(text);
    }
    return is_new;
}

void FlowLog::write(std::string_view level, std::string_view text) {
    constexpr std::size_t longest = 4096;
    const std::string line = fmt::format("{} {} {}\n", present_time(), level,
                                         escaped(text.substr(0, longest), Layout::one_line));
    // A log that cannot be written is no reason to hold up messages.
    static_cast<void>(std::fputs(line.c_str(), stderr));
}

}  // namespace quoin::flow
