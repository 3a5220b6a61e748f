#include "base/bytes.hpp"

#include "base/invariant.hpp"

namespace quoin {

std::string to_hex(ByteView bytes) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string text(bytes.size() * 2, '\0');
    char* next = text.data();
    for (const std::byte byte : bytes) {
        *next++ = digits[std::to_integer<std::size_t>(byte) >> 4U];
        *next++ = digits[std::to_integer<std::size_t>(byte) & 0xFU];
    }
    return text;
}

SharedBytes::SharedBytes(Bytes bytes) {
    auto owner = std::make_shared<const Bytes>(std::move(bytes));
    view_ = *owner;
    owner_ = std::move(owner);
}

SharedBytes SharedBytes::copy_of(ByteView bytes) {
    if (bytes.empty()) {
        return {};
    }
    // The count and the bytes share one allocation.
    auto owner = std::make_shared_for_overwrite<std::byte[]>(bytes.size());
    copy_bytes(bytes, {owner.get(), bytes.size()});
    const ByteView view{owner.get(), bytes.size()};
    return {std::move(owner), view};
}

SharedBytes SharedBytes::slice(std::size_t offset, std::size_t length) const {
    invariant(offset <= size() && length <= size() - offset, "a slice lies within its bytes");
    return {owner_, view_.subspan(offset, length)};
}

}  // namespace quoin
