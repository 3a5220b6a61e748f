// The stretches of a replica's log that do not count, because its group chose other entries.
//
// They cannot be cut off: the write that holds the first of them may also hold entries that were
// confirmed. So they stay, and a later entry says that a reader must pass over them.
#pragma once

#include <algorithm>
#include <vector>

#include "base/codec.hpp"
#include "store/entry.hpp"
#include "store/position.hpp"

namespace quoin::store {

class Withdrawals {
public:
    static Bytes record_of(Position from) {
        Bytes record;
        Encoder{record}(from.segment, from.offset);
        return record;
    }

    /// Takes an entry of that kind, and says whether it is well formed.
    bool note(const Entry& entry, Extent extent) {
        Stretch stretch{.to = extent.start};
        Decoder decoder{entry.record};
        decoder(stretch.from.segment, stretch.from.offset);
        if (!decoder.ok() || stretch.from > stretch.to) {
            return false;
        }
        stretches_.push_back(stretch);
        return true;
    }

    [[nodiscard]] std::size_t count() const { return stretches_.size(); }

    [[nodiscard]] bool cover(Position position) const {
        return std::ranges::any_of(stretches_, [&](const Stretch& stretch) {
            return stretch.from <= position && position < stretch.to;
        });
    }

private:
    struct Stretch {
        Position from;
        Position to;
    };

    std::vector<Stretch> stretches_;
};

}  // namespace quoin::store
