// Runs of raw bytes: borrowed, owned, and shared.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quoin {

using ByteView = std::span<const std::byte>;
using MutableByteView = std::span<std::byte>;
using Bytes = std::vector<std::byte>;

inline ByteView bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

inline std::string_view text_of(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Copies to the front of `target`, which must have room. Use it in place of std::ranges::copy,
/// which g++ 12 compiles to a loop over single bytes.
inline void copy_bytes(ByteView source, MutableByteView target) {
    std::copy(source.begin(), source.end(), target.first(source.size()).begin());
}

/// Two upper-case digits for each byte.
std::string to_hex(ByteView bytes);

/// Bytes that never change and live as long as anyone refers to them. Copies and slices share the
/// storage, which is how a body passes from socket to queue to socket. Any thread may hold one.
class SharedBytes {
public:
    SharedBytes() = default;

    /// Takes over a buffer without copying it.
    explicit SharedBytes(Bytes bytes);

    static SharedBytes copy_of(ByteView bytes);

    [[nodiscard]] ByteView view() const { return view_; }
    [[nodiscard]] std::size_t size() const { return view_.size(); }
    [[nodiscard]] bool empty() const { return view_.empty(); }

    /// Part of these bytes. It keeps the whole of the storage alive.
    [[nodiscard]] SharedBytes slice(std::size_t offset, std::size_t length) const;

private:
    SharedBytes(std::shared_ptr<const void> owner, ByteView view)
        : owner_(std::move(owner)), view_(view) {}

    std::shared_ptr<const void> owner_;
    ByteView view_;
};

}  // namespace quoin
