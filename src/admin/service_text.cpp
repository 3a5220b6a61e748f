#include "admin/service_text.hpp"

#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "base/text_decoder.hpp"

namespace quoin::admin {

Result<Variables> parse_service_environment(std::string_view file) {
    TextDecoder decoder;
    std::string text = decoder.decode(file);
    text += decoder.finish();
    Variables variables;
    int number = 0;
    for (const auto piece : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
        ++number;
        const auto line = absl::StripAsciiWhitespace(piece);
        if (line.empty() || line.front() == '#') {
            continue;
        }
        const std::size_t equals = line.find('=');
        if (equals == 0 || equals == std::string::npos || line.find('\0') != std::string::npos) {
            // The line may hold a secret, so it is not quoted.
            return fail(fmt::format("line {} is not of the form NAME=value", number));
        }
        variables[std::string{absl::StripAsciiWhitespace(line.substr(0, equals))}] =
            std::string{absl::StripAsciiWhitespace(line.substr(equals + 1))};
    }
    return variables;
}

std::string with_inserts(std::string_view text, const Variables& inserts) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('+') ? text.find('+', 1) : std::string_view::npos;
        const auto insert =
            end == std::string_view::npos ? inserts.end() : inserts.find(text.substr(1, end - 1));
        if (insert == inserts.end()) {
            result += text.front();
            text.remove_prefix(1);
        } else {
            result += insert->second;
            text.remove_prefix(end + 1);
        }
    }
    return result;
}

Result<std::vector<std::string>> arguments_of(std::string_view text, const Variables& inserts) {
    std::vector<std::string> arguments;
    constexpr char none = ' ';
    char quote = none;
    bool is_in_word = false;
    for (const char letter : text) {
        if (quote == none && (letter == ' ' || letter == '\t')) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) {
            arguments.emplace_back();
        }
        if (letter == quote) {
            quote = none;
        } else if (quote == none && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            arguments.back() += letter;
        }
    }
    if (quote != none) {
        return fail(fmt::format("its arguments have a {} that is never closed", quote));
    }
    for (std::string& argument : arguments) {
        argument = with_inserts(argument, inserts);
    }
    return arguments;
}

}  // namespace quoin::admin
