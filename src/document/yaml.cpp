#include "document/yaml.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "document/quantities.hpp"

namespace quoin::document {
namespace {

using Words = std::span<const std::string_view>;

char folded(char letter) {
    return letter == '-' ? '_'
                         : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
}

std::string folded_word(std::string_view word) {
    std::string result{word};
    std::ranges::transform(result, result.begin(), folded);
    return result;
}

std::optional<std::size_t> place_among(Words words, std::string_view word) {
    for (std::size_t place = 0; place < words.size(); ++place) {
        if (is_same_word(words[place], word)) {
            return place;
        }
    }
    return std::nullopt;
}

/// `a, b or c`.
std::string alternatives(Words words) {
    std::string text;
    for (std::size_t place = 0; place < words.size(); ++place) {
        text += place == 0 ? "" : place + 1 == words.size() ? " or " : ", ";
        text += words[place];
    }
    return text;
}

/// Empty if the word is like none of them.
std::string suggestion_for(std::string_view word, Words words) {
    std::vector<std::string> spellings(words.size());
    std::ranges::transform(words, spellings.begin(), folded_word);
    const std::vector<std::string_view> candidates{spellings.begin(), spellings.end()};
    const std::string_view meant = likely_meant(folded_word(word), candidates);
    if (meant.empty()) {
        return {};
    }
    return fmt::format("; did you mean '{}'?", words[*place_among(words, meant)]);
}

std::string expectation(std::string_view wanted, const Yaml& found) {
    const std::string instead = found.is_scalar() ? fmt::format("'{}'", excerpt(found.scalar))
                                : found.is_list() ? "a list"
                                : found.is_map()  ? "a map"
                                                  : "nothing";
    return fmt::format("expected {}, but found {}", wanted, instead);
}

template <typename T>
T read_scalar(const Yaml& value, std::string_view wanted, Result<T> (*parse)(std::string_view)) {
    if (!value.is_scalar()) {
        value.reject(expectation(wanted, value));
    }
    const Result<T> parsed = parse(value.scalar);
    if (!parsed) {
        value.reject(parsed.error().message);
    }
    return *parsed;
}

std::string unknown_key(std::string_view key, Words known) {
    const std::string start = fmt::format("unknown key '{}'", excerpt(key));
    const std::size_t colon = key.find(':');
    if (colon != std::string_view::npos && place_among(known, key.substr(0, colon))) {
        return start + "; put a space after the colon";
    }
    if (const std::string suggestion = suggestion_for(key, known); !suggestion.empty()) {
        return start + suggestion;
    }
    return start + (known.empty() ? "; none belongs here" : "; expected " + alternatives(known));
}

}  // namespace

std::string Mistake::describe(std::string_view file) const {
    return fmt::format("{}:{}:{}: {}", file, position.line, position.column, what());
}

const std::string& Yaml::text() const {
    if (!is_scalar()) {
        reject(expectation("a text", *this));
    }
    return scalar;
}

std::int64_t Yaml::number(std::int64_t least, std::int64_t most) const {
    const char* const end = scalar.data() + scalar.size();
    std::int64_t value = 0;
    const auto [stop, error] = std::from_chars(scalar.data(), end, value);
    if (error != std::errc{} || stop != end || value < least || value > most) {
        reject(expectation(fmt::format("a whole number from {} to {}", least, most), *this));
    }
    return value;
}

bool Yaml::flag() const {
    constexpr std::array<std::string_view, 6> words{"true", "yes", "on", "false", "no", "off"};
    const std::optional<std::size_t> place = place_among(words, scalar);
    if (!place) {
        reject(expectation("true or false", *this));
    }
    return *place < words.size() / 2;
}

std::chrono::milliseconds Yaml::duration() const {
    return read_scalar(*this, "a time such as 5s", parse_duration);
}

std::size_t Yaml::size() const {
    return read_scalar(*this, "a size such as 2kB", parse_size);
}

std::size_t Yaml::choice(Words words) const {
    const std::optional<std::size_t> place = place_among(words, scalar);
    if (!is_scalar() || !place) {
        reject(expectation(alternatives(words), *this) + suggestion_for(scalar, words));
    }
    return *place;
}

std::size_t Yaml::choice(std::initializer_list<std::string_view> words) const {
    return choice(Words{words});
}

std::span<const Yaml> Yaml::list() const {
    if (is_list() || is_nothing()) {
        return items;
    }
    return {this, 1};
}

void Yaml::require_map() const {
    if (!is_map() && !is_nothing()) {
        reject(expectation("a map of keys and values", *this));
    }
}

bool is_same_word(std::string_view left, std::string_view right) {
    return std::ranges::equal(left, right, {}, folded, folded);
}

Fields::Fields(const Yaml& map, Words known) : map_(map) {
    map.require_map();
    std::vector<bool> is_seen(known.size());
    for (const Yaml& key : map.keys) {
        const std::optional<std::size_t> place = place_among(known, key.scalar);
        if (!place) {
            key.reject(unknown_key(key.scalar, known));
        }
        if (is_seen[*place]) {
            key.reject(fmt::format("the key '{}' occurs twice", known[*place]));
        }
        is_seen[*place] = true;
    }
}

Fields::Fields(const Yaml& map, std::initializer_list<std::string_view> known)
    : Fields(map, Words{known}) {}

const Yaml* Fields::find(std::string_view key) const {
    for (std::size_t place = 0; place < map_.keys.size(); ++place) {
        if (is_same_word(map_.keys[place].scalar, key)) {
            return &map_.items[place];
        }
    }
    return nullptr;
}

const Yaml& Fields::require(std::string_view key) const {
    const Yaml* const value = find(key);
    if (value == nullptr) {
        map_.reject(fmt::format("the key '{}' is missing", key));
    }
    return *value;
}

std::size_t Fields::one_of(std::initializer_list<std::string_view> keys) const {
    const Words words{keys};
    std::optional<std::size_t> chosen;
    for (const Yaml& key : map_.keys) {
        if (const std::optional<std::size_t> place = place_among(words, key.scalar)) {
            if (chosen) {
                key.reject(fmt::format("'{}' cannot go with '{}'", words[*place], words[*chosen]));
            }
            chosen = place;
        }
    }
    if (!chosen) {
        map_.reject(fmt::format("one of the keys {} is needed", alternatives(words)));
    }
    return *chosen;
}

}  // namespace quoin::document
