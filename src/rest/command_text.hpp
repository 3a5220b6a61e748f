// Spells the parts of a runCommandJSON as MQSC, so that one parser reads every command and one log
// entry records it. A keyword can only be a word, and a value only a value, whatever it holds.
// Pure.
#pragma once

#include <span>
#include <string>

#include "rest/problem.hpp"

namespace quoin::rest {

class CommandText {
public:
    /// A verb, a type of object, or an attribute to display.
    Checked<void> add_word(const std::string& word);

    /// Follows the type of object.
    Checked<void> add_name(const std::string& name);

    Checked<void> add_parameter(const std::string& name, std::span<const std::string> values);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    Checked<void> add_flag(const std::string& keyword, std::span<const std::string> values);
    Checked<void> add_filter(std::span<const std::string> values);

    std::string text_;
};

}  // namespace quoin::rest
