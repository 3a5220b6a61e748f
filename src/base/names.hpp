// Names and other short texts, held inline and without the MQI's blank padding.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace quoin {

/// The text in a fixed-width MQI field: up to the first NUL, less trailing blanks.
constexpr std::string_view unpadded(std::string_view field) {
    field = field.substr(0, field.find('\0'));
    // Most of a field is padding, and a put has a dozen fields.
    for (constexpr std::string_view word = "        "; field.ends_with(word);) {
        field.remove_suffix(word.size());
    }
    return field.substr(0, field.find_last_not_of(' ') + 1);
}

/// The text in one of a structure's fixed-width fields.
template <std::size_t Size>
constexpr std::string_view text_in(const char (&field)[Size]) {
    return unpadded({field, Size});
}

/// Fills a fixed-width MQI field with as much of `text` as fits, and then blanks.
constexpr void pad_into(std::span<char> field, std::string_view text) {
    std::ranges::fill(std::ranges::copy(text.substr(0, field.size()), field.begin()).out,
                      field.end(), ' ');
}

/// Whether `name` is not empty and has only the characters that an object's name may have.
constexpr bool is_valid_name(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](char letter) {
        return (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z') ||
               (letter >= '0' && letter <= '9') || letter == '.' || letter == '/' ||
               letter == '_' || letter == '%';
    });
}

/// At most `Capacity` bytes of text. The tag keeps names of different things apart.
template <std::size_t Capacity, typename Tag = void>
class ShortText {
    static_assert(Capacity <= UINT8_MAX);

public:
    static constexpr std::size_t capacity = Capacity;

    constexpr ShortText() = default;

    /// Reads a fixed-width field, or text known to fit one. What does not fit is cut off.
    constexpr explicit ShortText(std::string_view field) {
        const std::string_view text = unpadded(field.substr(0, Capacity));
        std::ranges::copy(text, characters_.begin());
        size_ = static_cast<std::uint8_t>(text.size());
    }

    /// For text from a user, where cutting it short would name something else.
    static constexpr std::optional<ShortText> if_fits(std::string_view text) {
        return text.size() <= Capacity ? std::optional{ShortText{text}} : std::nullopt;
    }

    [[nodiscard]] constexpr std::string_view view() const { return {characters_.data(), size_}; }
    [[nodiscard]] constexpr bool empty() const { return size_ == 0; }

    friend constexpr bool operator==(const ShortText& left, const ShortText& right) {
        return left.view() == right.view();
    }
    friend constexpr auto operator<=>(const ShortText& left, const ShortText& right) {
        return left.view() <=> right.view();
    }

private:
    std::array<char, Capacity> characters_{};
    std::uint8_t size_ = 0;
};

using QueueName = ShortText<48, struct QueueNameTag>;
using QueueManagerName = ShortText<48, struct QueueManagerNameTag>;
using ChannelName = ShortText<20, struct ChannelNameTag>;
using UserName = ShortText<12, struct UserNameTag>;
using ApplicationName = ShortText<28, struct ApplicationNameTag>;

}  // namespace quoin
