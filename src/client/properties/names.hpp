// The rules for the names that an application gives to properties. Names are in UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::client {

/// Without validation, only a name that no MQRFH2 could hold is refused.
Outcome<void> check_name_to_set(std::string_view name, bool validates);

/// A name, or with a final `%` every name that begins so.
class NamePattern {
public:
    static Outcome<NamePattern> parse(std::string_view text);

    [[nodiscard]] bool is_wildcard() const { return is_wildcard_; }
    [[nodiscard]] bool is_of_descriptor() const;
    [[nodiscard]] bool matches(std::string_view full_name) const;

    friend bool operator==(const NamePattern&, const NamePattern&) = default;

private:
    NamePattern(std::string text, bool is_wildcard)
        : text_(std::move(text)), is_wildcard_(is_wildcard) {}

    /// The full name, or what stood in front of the `%`.
    std::string text_;
    bool is_wildcard_;
};

}  // namespace quoin::client
