// The header that went before, with which the next is XORed so that little but zeros is left.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/bytes.hpp"

namespace quoin::wire {

class SavedHeader {
public:
    /// Turns a header into its difference from the saved one, or back. Bytes past the saved one's
    /// end stay as they are, so the first header goes whole.
    void toggle(MutableByteView header) const {
        const ByteView saved = ByteView{bytes_}.first(std::min(bytes_.size(), header.size()));
        for (std::size_t place = 0; place < saved.size(); ++place) {
            header[place] ^= saved[place];
        }
    }

    void replace(ByteView header) { bytes_.assign(header.begin(), header.end()); }

private:
    Bytes bytes_;
};

}  // namespace quoin::wire
