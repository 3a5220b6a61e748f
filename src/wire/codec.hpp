// Reads and writes the channel protocol's fields, in either byte order.
//
// A structure states its layout once, in `static void layout(auto& codec, auto& self)`, and that
// serves both directions: a Reader and a Writer have the same verbs. Integers take their own width,
// and a ShortText takes its capacity, padded with blanks.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "base/identifiers.hpp"
#include "base/names.hpp"

namespace quoin::wire {

enum class ByteOrder : std::uint8_t { big = 1, little = 2 };

inline constexpr ByteOrder native_order =
    std::endian::native == std::endian::little ? ByteOrder::little : ByteOrder::big;

template <typename T>
concept Number = (std::is_integral_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

/// Segments on a shared socket, and the texts within any, end on a multiple of four.
constexpr std::size_t padding_after(std::size_t size) {
    return (4 - (size % 4)) % 4;
}

/// Converts between the machine's order and `order`.
template <Number T>
T in_order(T value, ByteOrder order) {
    if (order == native_order) {
        return value;
    }
    auto bytes = std::bit_cast<std::array<std::byte, sizeof value>>(value);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

/// Reading past the end, or anything unexpected, clears `ok()` and gives zeros from then on. So a
/// caller reads a whole structure and checks once. Views that it returns point into the input.
class Reader {
public:
    Reader(ByteView input, ByteOrder order) : input_(input), order_(order) {}

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] std::size_t position() const { return position_; }
    [[nodiscard]] ByteView rest() const { return input_.subspan(position_); }

    /// Lets a layout stop where an older peer's structure does.
    [[nodiscard]] bool at_end() const { return position_ == input_.size(); }

    void require(bool holds) {
        if (!holds) {
            ok_ = false;
            position_ = input_.size();
        }
    }

    ByteView raw(std::size_t size) {
        require(size <= input_.size() - position_);
        if (!ok_) {
            return {};
        }
        position_ += size;
        return input_.subspan(position_ - size, size);
    }

    /// A structure's identifier.
    void tag(std::string_view expected) { require(text_of(raw(expected.size())) == expected); }

    /// Bytes that are sent as zeros and ignored on arrival.
    void unused(std::size_t size) { raw(size); }

    /// An integer that is sent with this value and ignored on arrival.
    void customary(std::int32_t /*value*/) { raw(sizeof(std::int32_t)); }

    void big_endian(std::uint32_t& value) { number(value, ByteOrder::big); }

    /// Integers whose count has been read already.
    void list(std::vector<std::int32_t>& values, std::size_t count) {
        require(count <= rest().size() / sizeof(std::int32_t));
        values.resize(ok_ ? count : 0);
        for (std::int32_t& value : values) {
            field(value);
        }
    }

    template <typename... Fields>
    void operator()(Fields&... fields) {
        (field(fields), ...);
    }

    template <typename T>
    T read() {
        T value{};
        field(value);
        return value;
    }

private:
    template <Number T>
    void number(T& value, ByteOrder order) {
        value = T{};
        if (const ByteView bytes = raw(sizeof value); ok_) {
            std::memcpy(&value, bytes.data(), sizeof value);
            value = in_order(value, order);
        }
    }

    void field(Number auto& value) { number(value, order_); }

    template <std::size_t Capacity, typename Tag>
    void field(ShortText<Capacity, Tag>& text) {
        text = ShortText<Capacity, Tag>{text_of(raw(Capacity))};
    }

    template <std::size_t Size, typename Tag>
    void field(Identifier<Size, Tag>& identifier) {
        identifier = Identifier<Size, Tag>::from(raw(Size));
    }

    template <typename T, std::size_t Size>
    void field(std::array<T, Size>& values) {
        for (T& value : values) {
            field(value);
        }
    }

    /// A last part, which is there if any bytes are left.
    template <typename T>
    void field(std::optional<T>& part) {
        part = at_end() ? std::nullopt : std::optional{read<T>()};
    }

    template <typename T>
        requires requires(Reader& reader, T& value) { T::layout(reader, value); }
    void field(T& structure) {
        T::layout(*this, structure);
    }

    ByteView input_;
    std::size_t position_ = 0;
    ByteOrder order_;
    bool ok_ = true;
};

/// Owns its buffer, and keeps the storage from one use to the next.
class Writer {
public:
    explicit Writer(ByteOrder order = native_order) : order_(order) {}

    void restart(ByteOrder order) {
        size_ = 0;
        order_ = order;
    }

    /// Valid until the next write.
    [[nodiscard]] ByteView view() const { return ByteView{storage_}.first(size_); }
    [[nodiscard]] std::size_t position() const { return size_; }
    [[nodiscard]] ByteOrder order() const { return order_; }
    static bool at_end() { return false; }
    static void require(bool /*holds*/) {}

    void raw(ByteView bytes) { copy_bytes(bytes, extend(bytes.size())); }
    void tag(std::string_view text) { raw(bytes_of(text)); }
    void unused(std::size_t size) { std::ranges::fill(extend(size), std::byte{}); }
    void customary(std::int32_t value) { field(value); }
    void big_endian(std::uint32_t value) { number(value, ByteOrder::big); }

    void list(const std::vector<std::int32_t>& values, std::size_t /*count*/) {
        for (const std::int32_t value : values) {
            field(value);
        }
    }

    template <typename... Fields>
    void operator()(const Fields&... fields) {
        (field(fields), ...);
    }

private:
    MutableByteView extend(std::size_t size) {
        if (size > storage_.size() - size_) [[unlikely]] {
            storage_.resize(2 * (size_ + size));
        }
        size_ += size;
        return MutableByteView{storage_}.subspan(size_ - size, size);
    }

    void number(Number auto value, ByteOrder order) {
        value = in_order(value, order);
        std::memcpy(extend(sizeof value).data(), &value, sizeof value);
    }

    void field(Number auto value) { number(value, order_); }

    template <std::size_t Capacity, typename Tag>
    void field(const ShortText<Capacity, Tag>& text) {
        const MutableByteView place = extend(Capacity);
        std::ranges::fill(place, std::byte{' '});
        copy_bytes(bytes_of(text.view()), place);
    }

    template <std::size_t Size, typename Tag>
    void field(const Identifier<Size, Tag>& identifier) {
        raw(identifier.bytes);
    }

    template <typename T, std::size_t Size>
    void field(const std::array<T, Size>& values) {
        for (const T& value : values) {
            field(value);
        }
    }

    template <typename T>
    void field(const std::optional<T>& part) {
        if (part) {
            field(*part);
        }
    }

    template <typename T>
        requires requires(Writer& writer, const T& value) { T::layout(writer, value); }
    void field(const T& structure) {
        T::layout(*this, structure);
    }

    Bytes storage_;
    std::size_t size_ = 0;
    ByteOrder order_;
};

/// The body of a flow that has none.
struct Nothing {
    static void layout(auto& /*codec*/, auto& /*self*/) {}
};

}  // namespace quoin::wire
