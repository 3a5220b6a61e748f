// Where the recent entries of a replica's log lie, and their terms, so that they can be sent to
// another replica or withdrawn. Housekeeping entries are no part of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <iterator>
#include <span>
#include <vector>

#include "store/entry.hpp"
#include "store/position.hpp"

namespace quoin::store {

class History {
public:
    explicit History(EntryNumber base = {}) : terms_{base} {}

    /// The last entry that it has forgotten. The group has agreed on all up to there.
    [[nodiscard]] EntryNumber base() const { return terms_.front(); }
    [[nodiscard]] std::uint64_t last_index() const { return base().index + extents_.size(); }

    /// The base, and then the first entry of each later term.
    [[nodiscard]] std::span<const EntryNumber> terms() const { return terms_; }

    /// For an index from the base's to the last.
    [[nodiscard]] EntryNumber number_of(std::uint64_t index) const {
        return {index, std::prev(first_after(index))->term};
    }

    /// For an index after the base's.
    [[nodiscard]] Extent extent_of(std::uint64_t index) const {
        return extents_.at(index - base().index - 1);
    }

    /// Whether the log has come through an entry of the latest leader's.
    [[nodiscard]] bool has_passed(EntryNumber entry) const {
        return entry.index <= base().index ||
               (entry.index <= last_index() && number_of(entry.index) == entry);
    }

    void add(std::uint64_t term, Extent extent) {
        extents_.push_back(extent);
        if (term != terms_.back().term) {
            terms_.push_back({last_index(), term});
        }
    }

    void forget_through(std::uint64_t index) {
        if (index <= base().index) {
            return;
        }
        const EntryNumber new_base = number_of(index);
        extents_.erase(extents_.begin(),
                       extents_.begin() + static_cast<std::ptrdiff_t>(index - base().index));
        terms_.erase(terms_.begin() + 1, first_after(index));
        terms_.front() = new_base;
    }

private:
    [[nodiscard]] std::vector<EntryNumber>::const_iterator first_after(std::uint64_t index) const {
        return std::ranges::upper_bound(terms_, index, {}, &EntryNumber::index);
    }

    std::vector<EntryNumber> terms_;
    std::deque<Extent> extents_;
};

}  // namespace quoin::store
