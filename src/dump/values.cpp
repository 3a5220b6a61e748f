#include "dump/values.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/spelling.hpp"
#include "base/trimming.hpp"

namespace quoin::dump {
namespace {

constexpr std::string_view blanks = " \t";

/// -1 for any other character.
int value_of_digit(char letter) {
    const char lower = static_cast<char>(letter | 0x20);
    if (letter >= '0' && letter <= '9') {
        return letter - '0';
    }
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

Result<void> read_number(const message::MqmdField& field, std::string_view text, MQMD& descriptor) {
    MQLONG number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end()) {
        return fail(fmt::format("{} is not a whole number of 32 bits", excerpt(text)));
    }
    std::memcpy(field.place_in(descriptor).data(), &number, sizeof number);
    return {};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    return quoin::trimmed(text, blanks);
}

std::string_view take_word(std::string_view& text) {
    text = trimmed(text);
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text = trimmed(text.substr(word.size()));
    return word;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 24;
    return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

Result<void> append_hexadecimal(std::string_view text, std::string& data) {
    int high = -1;
    for (std::size_t index = 0; index < text.size() && text[index] != '<'; ++index) {
        const int digit = value_of_digit(text[index]);
        if (digit >= 0 && high >= 0) {
            data += static_cast<char>((std::exchange(high, -1) * 16) + digit);
        } else if (digit >= 0) {
            high = digit;
        } else if (blanks.find(text[index]) == std::string_view::npos) {
            return fail(fmt::format("{} is not hexadecimal", excerpt(text.substr(index))));
        }
    }
    return high < 0 ? Result<void>{} : fail("there is an odd number of hexadecimal digits");
}

Result<void> append_string(std::string_view text, std::string& data) {
    text = trimmed(text);
    if (text.starts_with("\u201C")) {
        return fail("the text opens with a curly quote; use a plain \"");
    }
    if (!text.starts_with('"')) {
        data += text;
        return {};
    }
    for (std::size_t index = 1; index < text.size(); ++index) {
        if (text[index] == '"') {
            return index + 1 == text.size()
                       ? Result<void>{}
                       : fail(fmt::format("{} follows the closing quote; write a quote in the text "
                                          "as ~\"",
                                          excerpt(text.substr(index + 1))));
        }
        if (text[index] == '~') {
            ++index;
            if (index == text.size() || (text[index] != '"' && text[index] != '~')) {
                return fail("~ must be followed by \" or ~");
            }
        }
        data += text[index];
    }
    return fail("the text has no closing quote");
}

Result<message::MqmdField> find_field(std::string_view code) {
    std::string wanted{code};
    absl::AsciiStrToUpper(&wanted);
    // The two fields of application data have a second code, for when they are written as text.
    const bool is_as_text = wanted == "AID" || wanted == "AOD";
    if (is_as_text) {
        wanted.back() = 'X';
    }
    const auto fields = message::mqmd_fields();
    if (const auto found = std::ranges::find(fields, wanted, &message::MqmdField::code);
        found != fields.end()) {
        message::MqmdField field = *found;
        field.kind = is_as_text ? message::MqmdField::Kind::text : field.kind;
        return field;
    }
    std::vector<std::string_view> codes(fields.size());
    std::ranges::transform(fields, codes.begin(), &message::MqmdField::code);
    const std::string_view meant = likely_meant(wanted.substr(0, 8), codes);
    return fail(fmt::format("{} is not the code of a descriptor field{}", excerpt(code),
                            meant.empty() ? "" : fmt::format("; did you mean {}?", meant)));
}

Result<void> read_field(const message::MqmdField& field, std::string_view text, MQMD& descriptor) {
    if (field.kind == message::MqmdField::Kind::number) {
        return read_number(field, text, descriptor);
    }
    std::string bytes;
    if (field.kind == message::MqmdField::Kind::text) {
        bytes = text;
    } else if (auto read = append_hexadecimal(text, bytes); !read) {
        return read;
    }
    if (bytes.size() > field.size) {
        return fail(
            fmt::format("it has {} bytes, and the field holds {}", bytes.size(), field.size));
    }
    bytes.resize(field.size, field.kind == message::MqmdField::Kind::bytes ? '\0' : ' ');
    std::ranges::copy(bytes, field.place_in(descriptor).begin());
    return {};
}

}  // namespace quoin::dump
