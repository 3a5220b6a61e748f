// Between the UTF-8 in which a handle keeps text and an application's own character set. It uses
// the C library's tables, so that the MQI library needs no other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace quoin::client {

inline constexpr std::int32_t utf8_ccsid = 1208;

/// The variable MQCCSID, or else UTF-8. It is also what MQCCSI_Q_MGR means in a client's messages.
std::uint16_t application_ccsid();

class CharacterSet {
public:
    /// MQCCSI_APPL and MQCCSI_Q_MGR stand for the application's. UTF-16 follows the encoding.
    CharacterSet(std::int32_t ccsid, std::int32_t encoding);

    [[nodiscard]] std::int32_t ccsid() const { return ccsid_; }

    /// The text in front of a NUL, which in UTF-16 takes two bytes.
    [[nodiscard]] std::string_view up_to_terminator(const char* text) const;

    /// Nothing if the set is unknown, or the text cannot be converted exactly.
    [[nodiscard]] std::optional<std::string> to_utf8(std::string_view text) const;
    [[nodiscard]] std::optional<std::string> from_utf8(std::string_view text) const;

private:
    [[nodiscard]] bool is_utf16() const;
    [[nodiscard]] std::optional<std::string> convert(std::string_view text, bool is_to_utf8) const;

    std::int32_t ccsid_;
    bool is_big_endian_;
};

}  // namespace quoin::client
