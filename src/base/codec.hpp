// The encoding of all that Quoin stores: little-endian integers, and texts that follow their
// length. (What travels on a channel has IBM's layouts instead: see src/wire.)
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "base/bytes.hpp"
#include "base/identifiers.hpp"
#include "base/names.hpp"

namespace quoin {

static_assert(std::endian::native == std::endian::little,
              "stored integers are copied as they lie in memory");

template <typename T>
concept Scalar = (std::is_integral_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

/// Appends values to a buffer that the caller owns.
class Encoder {
public:
    explicit Encoder(Bytes& output) : output_(output) {}

    void raw(ByteView bytes) { output_.insert(output_.end(), bytes.begin(), bytes.end()); }

    template <Scalar T>
    void put(T value) {
        const std::size_t start = output_.size();
        output_.resize(start + sizeof value);
        std::memcpy(&output_[start], &value, sizeof value);
    }

    /// A 32-bit length, then the bytes.
    void put(ByteView bytes) {
        put(static_cast<std::uint32_t>(bytes.size()));
        raw(bytes);
    }

    void put(std::string_view text) { put(bytes_of(text)); }

    /// An 8-bit length, then the characters.
    template <std::size_t Capacity, typename Tag>
    void put(const ShortText<Capacity, Tag>& text) {
        put(static_cast<std::uint8_t>(text.view().size()));
        raw(bytes_of(text.view()));
    }

    template <std::size_t Size, typename Tag>
    void put(const Identifier<Size, Tag>& identifier) {
        raw(identifier.bytes);
    }

    template <typename... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }

private:
    Bytes& output_;
};

/// Reads what an Encoder wrote. Reading past the end gives zeros and clears `ok()`, so a caller
/// reads a whole record and checks once. Views that it returns point into the input.
class Decoder {
public:
    explicit Decoder(ByteView input) : rest_(input) {}

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] ByteView rest() const { return rest_; }

    /// For a value that is whole but makes no sense.
    void reject() {
        ok_ = false;
        rest_ = {};
    }

    ByteView raw(std::size_t size) {
        if (size > rest_.size()) {
            reject();
            return {};
        }
        const ByteView taken = rest_.first(size);
        rest_ = rest_.subspan(size);
        return taken;
    }

    template <Scalar T>
    void get(T& value) {
        value = T{};
        if (const ByteView bytes = raw(sizeof value); ok_) {
            std::memcpy(&value, bytes.data(), sizeof value);
        }
    }

    void get(ByteView& bytes) { bytes = raw(read<std::uint32_t>()); }
    void get(std::string_view& text) { text = text_of(read<ByteView>()); }

    template <std::size_t Capacity, typename Tag>
    void get(ShortText<Capacity, Tag>& text) {
        const auto size = read<std::uint8_t>();
        if (size > Capacity) {
            reject();
        }
        text = ShortText<Capacity, Tag>{text_of(raw(size))};
    }

    template <std::size_t Size, typename Tag>
    void get(Identifier<Size, Tag>& identifier) {
        identifier = Identifier<Size, Tag>::from(raw(Size));
    }

    template <typename T>
    T read() {
        T value{};
        get(value);
        return value;
    }

    template <typename... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }

private:
    ByteView rest_;
    bool ok_ = true;
};

}  // namespace quoin
