#include "client/properties/character_sets.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "client/destination.hpp"
#include "message/headers.hpp"

namespace quoin::client {
namespace {

struct Alias {
    std::int32_t ccsid;
    const char* name;
};

/// The C library knows most other sets as IBM and their number.
constexpr auto aliases = std::to_array<Alias>({
    {37, "IBM037"},
    {912, "ISO-8859-2"},
    {923, "ISO-8859-15"},
    {1250, "CP1250"},
    {1251, "CP1251"},
    {1252, "CP1252"},
    {5348, "CP1252"},
});

std::optional<std::string> transcoded(std::string_view text, const char* from, const char* to) {
    // No character takes more than four times the room in another set, shifts included.
    std::string output(4 * text.size() + 4, '\0');
    std::string input{text};
    iconv_t converter = iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    char* next = input.data();
    std::size_t unread = input.size();
    char* end = output.data();
    std::size_t room = output.size();
    const bool is_exact = iconv(converter, &next, &unread, &end, &room) == 0 &&
                          iconv(converter, nullptr, nullptr, &end, &room) == 0;
    iconv_close(converter);
    output.resize(output.size() - room);
    return is_exact ? std::optional{std::move(output)} : std::nullopt;
}

}  // namespace

std::uint16_t application_ccsid() {
    const std::string_view text = setting("MQCCSID");
    std::uint16_t ccsid = 0;
    std::from_chars(text.begin(), text.end(), ccsid);
    return ccsid != 0 ? ccsid : utf8_ccsid;
}

CharacterSet::CharacterSet(std::int32_t ccsid, std::int32_t encoding)
    : ccsid_(ccsid == MQCCSI_APPL || ccsid == MQCCSI_Q_MGR ? application_ccsid() : ccsid),
      is_big_endian_(message::is_big_endian(encoding)) {}

std::string_view CharacterSet::up_to_terminator(const char* text) const {
    if (!is_utf16()) {
        return text;
    }
    std::size_t size = 0;
    while (text[size] != '\0' || text[size + 1] != '\0') {
        size += 2;
    }
    return {text, size};
}

std::optional<std::string> CharacterSet::to_utf8(std::string_view text) const {
    return convert(text, true);
}

std::optional<std::string> CharacterSet::from_utf8(std::string_view text) const {
    return convert(text, false);
}

bool CharacterSet::is_utf16() const {
    return message::is_utf16(ccsid_);
}

std::optional<std::string> CharacterSet::convert(std::string_view text, bool is_to_utf8) const {
    if (ccsid_ == utf8_ccsid) {
        return std::string{text};
    }
    const auto* alias = std::ranges::find(aliases, ccsid_, &Alias::ccsid);
    std::string name = alias != aliases.end() ? alias->name : "IBM" + std::to_string(ccsid_);
    if (is_utf16()) {
        name = is_big_endian_ ? "UTF-16BE" : "UTF-16LE";
    }
    return is_to_utf8 ? transcoded(text, name.c_str(), "UTF-8")
                      : transcoded(text, "UTF-8", name.c_str());
}

}  // namespace quoin::client
