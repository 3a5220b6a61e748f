#include "message/selector/pattern.hpp"

#include <algorithm>
#include "base/letters.hpp"

namespace quoin::message::selector {
namespace {

constexpr std::size_t word_bits = 64;

std::uint64_t bit_of(std::size_t state) {
    return std::uint64_t{1} << (state % word_bits);
}

void add(std::vector<std::uint64_t>& states, std::size_t state) {
    states.at(state / word_bits) |= bit_of(state);
}

}  // namespace

Pattern::Pattern(std::size_t most_steps)
    : after_any_text_((most_steps / word_bits) + 1),
      after_any_character_(after_any_text_.size()),
      after_byte_(1, after_any_character_) {}

void Pattern::add_byte(char byte) {
    std::uint16_t& row = row_of_byte_.at(static_cast<unsigned char>(byte));
    if (row == 0) {
        row = static_cast<std::uint16_t>(after_byte_.size());
        after_byte_.emplace_back(after_any_text_.size());
    }
    add(after_byte_[row], ++steps_);
}

Result<Pattern> Pattern::compile(std::string_view pattern, std::string_view escape) {
    Pattern compiled{pattern.size()};
    for (; !pattern.empty(); pattern.remove_prefix(1)) {
        if (!escape.empty() && pattern.starts_with(escape)) {
            pattern.remove_prefix(escape.size());
            if (pattern.empty()) {
                return fail("the pattern ends with its escape character");
            }
            compiled.add_byte(pattern.front());
        } else if (pattern.front() == '%') {
            add(compiled.after_any_text_, compiled.steps_);
        } else if (pattern.front() == '_') {
            add(compiled.after_any_character_, ++compiled.steps_);
        } else {
            compiled.add_byte(pattern.front());
        }
    }
    return compiled;
}

bool Pattern::matches(std::string_view text) const {
    States states(after_any_text_.size());
    add(states, 0);
    for (const char byte : text) {
        const States& after_byte = after_byte_[row_of_byte_.at(static_cast<unsigned char>(byte))];
        const bool is_first = starts_character(byte);
        std::uint64_t carry = 0;
        std::uint64_t any = 0;
        for (std::size_t word = 0; word < states.size(); ++word) {
            const std::uint64_t wild = after_any_character_[word];
            const std::uint64_t entered = after_byte[word] | (is_first ? wild : 0);
            const std::uint64_t kept = after_any_text_[word] | (is_first ? 0 : wild);
            const std::uint64_t before = states[word];
            states[word] = (((before << 1U) | carry) & entered) | (before & kept);
            carry = before >> (word_bits - 1);
            any |= states[word];
        }
        if (any == 0) {
            return false;
        }
    }
    return (states[steps_ / word_bits] & bit_of(steps_)) != 0;
}

}  // namespace quoin::message::selector
