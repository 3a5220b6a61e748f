#include "document/quantities.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"

namespace quoin::document {
namespace {

struct Unit {
    /// In lower case, each between bars.
    std::string_view spellings;
    double worth;
};

constexpr std::size_t kilobyte = 1024;
constexpr std::size_t megabyte = 1024 * kilobyte;
constexpr std::size_t gigabyte = 1024 * megabyte;
constexpr std::size_t largest_size = megabyte * gigabyte;
constexpr std::array size_units{Unit{"||b|byte|bytes|", 1}, Unit{"|k|kb|kib|", kilobyte},
                                Unit{"|m|mb|mib|", megabyte}, Unit{"|g|gb|gib|", gigabyte}};

constexpr double day = 86'400'000;
constexpr std::array time_units{Unit{"|ms|millisecond|milliseconds|", 1},
                                Unit{"|s|sec|secs|second|seconds|", 1000},
                                Unit{"|m|min|mins|minute|minutes|", 60'000},
                                Unit{"|h|hr|hour|hours|", 3'600'000}, Unit{"|d|day|days|", day}};

/// A decimal number and then one of the units, multiplied out.
std::optional<double> read_quantity(std::string_view text, std::span<const Unit> units) {
    text = trimmed(text);
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    const char* const end = digits.data() + digits.size();
    double number = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    if (error != std::errc{} || stop != end) {
        return std::nullopt;
    }
    std::string spelling = "|";
    for (const char letter : trimmed(text.substr(digits.size()))) {
        if (letter == '|') {
            return std::nullopt;
        }
        spelling += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    spelling += '|';
    for (const Unit& unit : units) {
        if (unit.spellings.find(spelling) != std::string_view::npos) {
            return number * unit.worth;
        }
    }
    return std::nullopt;
}

}  // namespace

Result<std::size_t> parse_size(std::string_view text) {
    const std::optional<double> bytes = read_quantity(text, size_units);
    if (!bytes) {
        return fail(fmt::format("'{}' is not a size such as 256B, 2kB or 1.5MB", excerpt(text)));
    }
    if (*bytes > static_cast<double>(largest_size)) {
        return fail(fmt::format("the size '{}' is too large", excerpt(text)));
    }
    // The point in 2.048 may separate thousands, so that must not quietly become 2.
    const bool is_in_bytes = read_quantity(text, std::span{size_units}.first(1)).has_value();
    if (is_in_bytes && *bytes != std::floor(*bytes)) {
        return fail(fmt::format("'{}' is not a whole number of bytes", excerpt(text)));
    }
    return static_cast<std::size_t>(std::llround(*bytes));
}

std::string size_text(std::size_t bytes) {
    if (bytes == 0 || bytes % kilobyte != 0) {
        return fmt::format("{} B", bytes);
    }
    if (bytes % megabyte != 0) {
        return fmt::format("{} kB", bytes / kilobyte);
    }
    if (bytes % gigabyte != 0) {
        return fmt::format("{} MB", bytes / megabyte);
    }
    return fmt::format("{} GB", bytes / gigabyte);
}

Result<std::chrono::milliseconds> parse_duration(std::string_view text) {
    const std::optional<double> milliseconds = read_quantity(text, time_units);
    if (!milliseconds) {
        return fail(fmt::format("'{}' is not a time with its unit, such as 500ms, 5s, 2min or 1h",
                                excerpt(text)));
    }
    if (*milliseconds < 1 || *milliseconds > 30 * day) {
        return fail(fmt::format("the time '{}' is not from 1 ms to 30 days", excerpt(text)));
    }
    return std::chrono::milliseconds{std::llround(*milliseconds)};
}

}  // namespace quoin::document
