// Decides where one unit of work of `quoin move`, `dump` or `load` ends. Pure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>

#include <cmqc.h>

namespace quoin::cli {

/// It ends between groups and segmented messages, so that a tool that is stopped splits none,
/// unless that would take more messages than a unit of work may hold.
class Batch {
public:
    Batch(std::int64_t usual_count, std::int64_t largest_count)
        : usual_count_(usual_count), largest_count_(largest_count) {}

    void add(const MQMD& descriptor, std::size_t length);
    void clear() { *this = Batch{usual_count_, largest_count_}; }

    [[nodiscard]] bool is_full() const;
    [[nodiscard]] bool is_whole() const { return unfinished_.empty(); }

    [[nodiscard]] std::int64_t count() const { return count_; }
    [[nodiscard]] std::int64_t bytes() const { return bytes_; }
    /// How many messages it had when it was last whole.
    [[nodiscard]] std::int64_t whole_count() const { return whole_count_; }

private:
    std::int64_t usual_count_;
    std::int64_t largest_count_;
    std::int64_t count_ = 0;
    std::int64_t bytes_ = 0;
    std::int64_t whole_count_ = 0;
    /// The GroupIds whose last item has not come.
    std::set<std::string> unfinished_;
};

}  // namespace quoin::cli
