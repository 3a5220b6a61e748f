#include "engine/activity.hpp"

#include <algorithm>
#include <iterator>

namespace quoin::engine {
namespace {

using std::chrono::microseconds;

/// Thinning leaves about half of these, even after years.
constexpr std::size_t most_marks = 16'384;
/// A mark may stand for a stretch as long as its age divided by this.
constexpr int precision = 256;

microseconds blend(microseconds average, microseconds sample, int inertia) {
    return average + ((sample - average) / inertia);
}

}  // namespace

void QueueActivity::note_put(const store::Message& message, WallTime now, bool is_alone) {
    put.count(message, now);
    if (!sample || is_alone) {
        sample = {message.serial, now};
    }
}

void QueueActivity::note_get(const store::Message& message, WallTime now) {
    got.count(message, now);
    if (!sample || message.serial < sample->serial) {
        return;
    }
    if (message.serial == sample->serial) {
        const microseconds stay = std::max(now - sample->at, microseconds{0});
        const QueueTime before = queue_time.value_or(QueueTime{stay, stay});
        queue_time = {blend(before.recent, stay, 8), blend(before.long_term, stay, 64)};
    }
    // One that has been overtaken may have expired, and would then never make way for another.
    sample.reset();
}

void ArrivalTimes::add(ArrivalMark mark) {
    marks_.push_back(mark);
    if (marks_.size() < most_marks) {
        return;
    }
    std::vector<ArrivalMark> kept{marks_.front()};
    for (auto next = marks_.begin() + 2; next != marks_.end(); ++next) {
        // Without the mark before `next`, the last one kept would stand for all up to `next`.
        if (next->at - kept.back().at > (mark.at - next->at) / precision) {
            kept.push_back(*std::prev(next));
        }
    }
    kept.push_back(mark);
    marks_ = std::move(kept);
}

std::optional<WallTime> ArrivalTimes::of(store::Serial serial) const {
    const auto later = std::ranges::upper_bound(marks_, serial, {}, &ArrivalMark::serial);
    return later == marks_.begin() ? std::nullopt : std::optional{std::prev(later)->at};
}

}  // namespace quoin::engine
