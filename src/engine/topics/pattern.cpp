#include "engine/topics/pattern.hpp"

#include <optional>
#include <utility>
#include "base/letters.hpp"

namespace quoin::engine {
namespace {

/// Of UTF-8.
std::vector<std::string_view> characters_of(std::string_view text) {
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        std::size_t size = 1;
        while (size < text.size() && !starts_character(text[size])) {
            ++size;
        }
        characters.push_back(text.substr(0, size));
        text.remove_prefix(size);
    }
    return characters;
}

bool has_wildcard(std::string_view level, Wildcards wildcards) {
    return wildcards == Wildcards::levels ? level == "+" || level == "#"
                                          : level.find_first_of("*?%") != std::string_view::npos;
}

}  // namespace

bool is_topic_string(std::string_view text) {
    return !text.empty() && text.size() <= longest_topic_string &&
           text.find('\0') == std::string_view::npos;
}

std::vector<std::string_view> levels_of(std::string_view topic) {
    std::vector<std::string_view> levels;
    for (std::size_t start = 0; !topic.empty() && start <= topic.size();) {
        levels.push_back(topic.substr(start, topic.find('/', start) - start));
        start += levels.back().size() + 1;
    }
    return levels;
}

TopicPattern::TopicPattern(std::string text, Wildcards wildcards)
    : text_(std::move(text)), wildcards_(wildcards) {
    for (const std::string_view level : levels_of(text_)) {
        if (has_wildcard(level, wildcards)) {
            break;
        }
        root_size_ += level.size() + (root_depth_ > 0 ? 1 : 0);
        ++root_depth_;
    }
}

Outcome<TopicPattern> TopicPattern::parse(std::string text, Wildcards wildcards) {
    TopicPattern pattern{std::move(text), wildcards};
    if (pattern.is_literal()) {
        return pattern;
    }
    if (wildcards == Wildcards::levels) {
        pattern.read_levels();
        return pattern;
    }
    return pattern.read_characters().map([&] { return std::move(pattern); });
}

void TopicPattern::read_levels() {
    for (const std::string_view level : levels_of(text_)) {
        const Step wildcard = level == "#" ? Step::any_number : Step::any_one;
        parts_.push_back(
            {has_wildcard(level, wildcards_) ? wildcard : Step::literal, std::string{level}});
    }
}

Outcome<void> TopicPattern::read_characters() {
    const std::vector<std::string_view> characters = characters_of(text_);
    for (auto next = characters.begin(); next != characters.end(); ++next) {
        Step step = Step::literal;
        if (*next == "*" || *next == "?") {
            step = *next == "*" ? Step::any_number : Step::any_one;
        } else if (*next == "%") {
            ++next;
            if (next == characters.end() || !has_wildcard(*next, wildcards_)) {
                return refuse(Reason::topic_string_error,
                              "with character wildcards, a % must be followed by *, ? or %");
            }
        }
        parts_.push_back({step, std::string{*next}});
    }
    return {};
}

bool TopicPattern::matches(std::string_view topic) const {
    if (is_literal()) {
        return topic == text_;
    }
    return matches(wildcards_ == Wildcards::levels ? levels_of(topic) : characters_of(topic));
}

bool TopicPattern::reaches(std::string_view branch) const {
    if (branch.empty() || matches(branch)) {
        return true;
    }
    if (is_literal()) {
        return text_.starts_with(std::string{branch} + '/');
    }
    const bool is_by_levels = wildcards_ == Wildcards::levels;
    auto part = parts_.begin();
    for (const std::string_view item : is_by_levels ? levels_of(branch) : characters_of(branch)) {
        if (part == parts_.end() || (part->step == Step::literal && part->literal != item)) {
            return false;
        }
        if ((part++)->step == Step::any_number) {
            return true;
        }
    }
    return part != parts_.end() &&
           (is_by_levels || part->step != Step::literal || part->literal.starts_with('/'));
}

/// After a mismatch only the latest wildcard need take more, so no pattern makes this exponential.
bool TopicPattern::matches(std::span<const std::string_view> items) const {
    struct Place {
        std::size_t part = 0;
        std::size_t item = 0;
    };
    Place now;
    std::optional<Place> retry;
    while (now.item < items.size() || now.part < parts_.size()) {
        const Part* part = now.part < parts_.size() ? &parts_[now.part] : nullptr;
        const bool has_item = now.item < items.size();
        if (part != nullptr && part->step == Step::any_number) {
            ++now.part;
            retry = now;
        } else if (has_item && part != nullptr &&
                   (part->step == Step::any_one || part->literal == items[now.item])) {
            now = {now.part + 1, now.item + 1};
        } else if (has_item && retry) {
            ++retry->item;
            now = *retry;
        } else {
            return false;
        }
    }
    return true;
}

}  // namespace quoin::engine
