// One rule of a table: which dead letters it is for, and what to do with them. For any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dlq/letter.hpp"

namespace quoin::dlq {

/// In `pattern`, `?` stands for one character and `*` for any number.
bool matches(std::string_view pattern, std::string_view text);

template <typename T>
struct Condition {
    T Letter::* field;
    T wanted;

    friend bool operator==(const Condition&, const Condition&) = default;
};

/// A name that the rule gives, or else one that it takes from the letter.
struct Name {
    std::string given;
    std::string Letter::* field = nullptr;

    [[nodiscard]] const std::string& in(const Letter& letter) const {
        return field != nullptr ? letter.*field : given;
    }

    friend bool operator==(const Name&, const Name&) = default;
};

enum class Action : std::uint8_t { discard, ignore, retry, forward };

struct Rule {
    /// Where it starts in its table.
    std::size_t line = 0;
    std::vector<Condition<std::string>> patterns;
    std::vector<Condition<std::int32_t>> numbers;
    Action action = Action::ignore;
    std::int32_t attempts = 1;

    // The put that `retry` or `forward` makes.
    Name queue;
    Name queue_manager;
    bool keeps_header = true;
    /// PUTAUT(CTX): with the authority of the letter's user.
    bool puts_as_sender = false;

    [[nodiscard]] bool is_for(const Letter& letter) const;

    friend bool operator==(const Rule&, const Rule&) = default;
};

}  // namespace quoin::dlq
