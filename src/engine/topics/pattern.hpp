// Topic strings, and the patterns with which subscriptions choose among them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::engine {

inline constexpr std::size_t longest_topic_string = 10240;

/// From 1 to `longest_topic_string` bytes, none of them NUL.
bool is_topic_string(std::string_view text);

/// The parts between slashes, any of which may be empty. The root, "", has none.
std::vector<std::string_view> levels_of(std::string_view topic);

enum class Wildcards : std::uint8_t {
    /// A level that is just `+` matches any one level, and `#` any number, even none.
    levels,
    /// `?` matches any one character and `*` any number, slashes too. `%` escapes those and itself.
    characters,
};

class TopicPattern {
public:
    /// Refuses a `%` that escapes nothing.
    static Outcome<TopicPattern> parse(std::string text, Wildcards wildcards);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] Wildcards wildcards() const { return wildcards_; }
    [[nodiscard]] bool is_literal() const { return root_size_ == text_.size(); }

    /// The levels before the first with a wildcard. Every topic that matches begins with them.
    [[nodiscard]] std::string_view root() const {
        return std::string_view{text_}.substr(0, root_size_);
    }
    [[nodiscard]] std::size_t root_depth() const { return root_depth_; }

    [[nodiscard]] bool matches(std::string_view topic) const;

    /// Whether it matches this topic, or any below it.
    [[nodiscard]] bool reaches(std::string_view branch) const;

private:
    enum class Step : std::uint8_t { literal, any_one, any_number };

    /// What one level, or one character, must be.
    struct Part {
        Step step;
        std::string literal;
    };

    TopicPattern(std::string text, Wildcards wildcards);
    void read_levels();
    Outcome<void> read_characters();
    [[nodiscard]] bool matches(std::span<const std::string_view> items) const;

    std::string text_;
    Wildcards wildcards_;
    std::vector<Part> parts_;
    std::size_t root_size_ = 0;
    std::size_t root_depth_ = 0;
};

}  // namespace quoin::engine
