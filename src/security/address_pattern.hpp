// The addresses that a channel rule names: IPv4, IPv6 or host names, with wildcards and ranges.
// docs/channel-rules.md has the syntax. Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::security {

class AddressPattern {
public:
    /// A blank pattern matches every address, and is less specific even than `*`.
    static Result<AddressPattern> parse(std::string_view text);

    [[nodiscard]] bool is_host_name() const { return form_ == Form::host_name; }
    /// Whether it is one IP address, or one host's name.
    [[nodiscard]] bool is_single() const;

    /// Whether it matches `single`, which is an IP address or a host's name.
    [[nodiscard]] bool covers(const AddressPattern& single) const;

    /// Whether neither is the more specific, because they first differ in ranges that cross.
    [[nodiscard]] bool crosses(const AddressPattern& other) const;

    /// The more specific has the lower rank. Patterns that mean the same have the same.
    [[nodiscard]] std::string rank() const;

    /// Patterns that together match every IP address that this does, except `single`.
    [[nodiscard]] std::vector<std::string> without(const AddressPattern& single) const;

private:
    /// From the most specific to the least.
    enum class Form : std::uint8_t { version_4, version_6, host_name, asterisk, blank };

    struct Range {
        unsigned low = 0;
        unsigned high = 0;

        [[nodiscard]] bool holds(const Range& other) const {
            return low <= other.low && other.high <= high;
        }
        friend bool operator==(const Range&, const Range&) = default;
    };

    static Result<Range> parse_part(std::string_view text, Form form);
    static Result<AddressPattern> parse_numbers(std::string_view text, Form form);
    static AddressPattern every_address(Form form);
    void unmap();
    [[nodiscard]] std::string numbers_as_text() const;

    Form form_ = Form::blank;
    std::vector<Range> parts_;
    /// In lower case.
    std::string host_name_;
};

}  // namespace quoin::security
