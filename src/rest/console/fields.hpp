// Named values from a request, read one by one. The first fault is kept, and a value that is absent
// or faulty leaves its target as it was. Pure.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/bytes.hpp"
#include "rest/problem.hpp"

namespace quoin::rest {

class Fields {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    explicit Fields(Values values) : values_(std::move(values)) {}

    /// Takes a string, a name or other short text, an identifier in hexadecimal, or a number.
    template <typename Target>
    void take(std::string_view name, Target& target) {
        const auto found = values_.find(name);
        if (found == values_.end()) {
            return;
        }
        const std::string text = std::move(values_.extract(found).mapped());
        if constexpr (std::is_same_v<Target, std::string>) {
            target = text;
        } else if constexpr (requires { target.view(); }) {
            check_length(name, text, Target::capacity);
            target = Target{text};
        } else if constexpr (requires { target.bytes; }) {
            target = Target::from(bytes_in(name, text, target.bytes.size()));
        } else {
            target = static_cast<Target>(number_in(name, text));
        }
    }

    void require(bool holds, std::string fault) {
        if (!holds) {
            note(std::move(fault));
        }
    }

    /// Fails too if any has not been taken.
    [[nodiscard]] Checked<void> verdict() const;

private:
    void note(std::string fault);
    void check_length(std::string_view name, std::string_view text, std::size_t most);
    Bytes bytes_in(std::string_view name, const std::string& text, std::size_t most);
    std::int32_t number_in(std::string_view name, const std::string& text);

    Values values_;
    std::string fault_;
};

}  // namespace quoin::rest
