// The latest warnings and errors of the log, among them every refusal. Engine thread only.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace quoin::rest {

class Notices {
public:
    static constexpr std::size_t most_kept = 200;
    static constexpr std::size_t longest = 4096;

    struct Notice {
        WallTime time;
        bool is_error;
        std::string text;
    };

    void add(WallTime time, bool is_error, std::string_view text) {
        newest_first_.push_front({time, is_error, std::string{text.substr(0, longest)}});
        if (newest_first_.size() > most_kept) {
            newest_first_.pop_back();
        }
    }

    [[nodiscard]] const std::deque<Notice>& newest_first() const { return newest_first_; }

private:
    std::deque<Notice> newest_first_;
};

}  // namespace quoin::rest
