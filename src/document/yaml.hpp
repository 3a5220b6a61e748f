// A YAML file that configures something, with the place of each value so that a mistake can be
// shown. Whatever finds a mistake throws it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "document/characters.hpp"

namespace quoin::document {

class Mistake : public std::runtime_error {
public:
    Mistake(Position place, const std::string& text) : std::runtime_error(text), position(place) {}

    /// `orders.yaml:12:7: text`, as editors understand it.
    [[nodiscard]] std::string describe(std::string_view file) const;

    Position position;
};

/// Its readers throw a Mistake that says what was wanted, and what is there instead.
struct Yaml {
    enum class Kind : std::uint8_t { nothing, scalar, list, map };

    static constexpr std::size_t longest_file = 1024 * 1024;
    static constexpr std::size_t deepest = 64;
    /// Of values, once aliases have been replaced by what they stand for.
    static constexpr std::size_t most_values = 100'000;

    /// One document. A key that occurs twice in a map is a mistake. Merge keys (`<<`) work.
    static Yaml parse(std::string_view text);

    [[nodiscard]] bool is_nothing() const { return kind == Kind::nothing; }
    [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
    [[nodiscard]] bool is_list() const { return kind == Kind::list; }
    [[nodiscard]] bool is_map() const { return kind == Kind::map; }

    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::int64_t number(std::int64_t least, std::int64_t most) const;
    /// true, yes or on; false, no or off.
    [[nodiscard]] bool flag() const;
    /// Such as `500ms`, `1.5 s`, `2min` or `1h`. It needs its unit, and is from 1 ms to 30 days.
    [[nodiscard]] std::chrono::milliseconds duration() const;
    /// As `parse_size` reads it.
    [[nodiscard]] std::size_t size() const;
    /// The place of its text among these words, compared by `is_same_word`.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const;
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> words) const;
    /// A list's items. Nothing has none, and any other value is a list of one.
    [[nodiscard]] std::span<const Yaml> list() const;
    /// Throws unless it is a map, or nothing.
    void require_map() const;

    [[noreturn]] void reject(const std::string& why) const { throw Mistake{position, why}; }

    Kind kind = Kind::nothing;
    Position position;
    std::string scalar;
    /// It has neither quotes nor a block's `|` or `>`, and so may mean a number or a truth.
    bool is_plain = false;
    /// A list's items, or a map's values.
    std::vector<Yaml> items;
    /// A map's keys, which are scalars, in the order of `items`.
    std::vector<Yaml> keys;
};

/// Letter case does not count, nor does `-` for `_`.
bool is_same_word(std::string_view left, std::string_view right);

/// A map whose keys are the program's own words. The map must outlive it.
class Fields {
public:
    /// Rejects any other key, and suggests the one that was meant. Nothing is an empty map.
    Fields(const Yaml& map, std::span<const std::string_view> known);
    Fields(const Yaml& map, std::initializer_list<std::string_view> known);

    /// Null if the key is absent.
    [[nodiscard]] const Yaml* find(std::string_view key) const;
    [[nodiscard]] const Yaml& require(std::string_view key) const;

    /// The place among these keys of the only one that is present. None, or two, are a mistake.
    [[nodiscard]] std::size_t one_of(std::initializer_list<std::string_view> keys) const;

    [[nodiscard]] const Yaml& map() const { return map_; }

private:
    const Yaml& map_;
};

}  // namespace quoin::document
