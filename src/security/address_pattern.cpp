#include "security/address_pattern.hpp"

#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "security/wildcards.hpp"

namespace quoin::security {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view host_letters = "abcdefghijklmnopqrstuvwxyz0123456789.-_*";

struct Notation {
    std::size_t parts;
    unsigned highest;
    int base;
    char separator;
};

constexpr Notation dotted{.parts = 4, .highest = 0xFF, .base = 10, .separator = '.'};
constexpr Notation coloned{.parts = 8, .highest = 0xFFFF, .base = 16, .separator = ':'};

Fields split(std::string_view text, char separator) {
    Fields parts;
    for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
        parts.push_back(text.substr(begin, text.find(separator, begin) - begin));
        begin += parts.back().size() + 1;
    }
    return parts;
}

Result<Fields> fill_with_zeros(std::string_view text, std::size_t gap) {
    Fields parts = split(text.substr(0, gap), coloned.separator);
    const Fields after = split(text.substr(gap + 2), coloned.separator);
    if (text.ends_with('*')) {
        return fail("it has both :: and a last asterisk, so the number of zeros is unclear");
    }
    if (parts.size() + after.size() >= coloned.parts) {
        return fail("it has too many parts");
    }
    parts.resize(coloned.parts - after.size(), "0");
    parts.insert(parts.end(), after.begin(), after.end());
    return parts;
}

/// An asterisk stands for the parts that were left out: the last, or else the only one.
Result<Fields> fill_with_asterisks(Fields parts, std::size_t wanted) {
    if (parts.size() > wanted) {
        return fail("it has too many parts");
    }
    const bool is_open = parts.back() == "*";
    if (is_open && parts.size() > 1 && parts[parts.size() - 2] == "*") {
        return fail("a last asterisk stands for all the rest, so another cannot come just before");
    }
    if (parts.size() < wanted && !is_open && std::ranges::count(parts, "*") != 1) {
        return fail(fmt::format("it needs {} parts, or one asterisk for those left out", wanted));
    }
    parts.insert(is_open ? parts.end() : std::ranges::find(parts, "*"), wanted - parts.size(), "*");
    return parts;
}

std::optional<unsigned> number_in(std::string_view text, const Notation& notation) {
    unsigned number = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number, notation.base);
    if (error != std::errc{} || end != last || number > notation.highest) {
        return std::nullopt;
    }
    return number;
}

}  // namespace

Result<AddressPattern> AddressPattern::parse(std::string_view text) {
    const std::string lower = absl::AsciiStrToLower(std::string{text});
    AddressPattern pattern;
    if (lower.empty() || lower == "*") {
        pattern.form_ = lower.empty() ? Form::blank : Form::asterisk;
        return pattern;
    }
    for (const std::string_view mapped : {"::ffff:", "0:0:0:0:0:ffff:"}) {
        if (lower.starts_with(mapped) && lower.find('.') != nowhere) {
            return parse_numbers(std::string_view{lower}.substr(mapped.size()), Form::version_4);
        }
    }
    if (lower.find('/') != nowhere) {
        return fail("a network is written with an asterisk or a range, as in 192.0.2-3.*");
    }
    if (lower.find(':') != nowhere) {
        return parse_numbers(lower, Form::version_6);
    }
    if (lower.find_first_not_of("0123456789.-*") == nowhere) {
        return parse_numbers(lower, Form::version_4);
    }
    if (lower.find_first_not_of(host_letters) != nowhere) {
        return fail("a host's name has only letters, digits and . - _ *");
    }
    pattern.form_ = Form::host_name;
    pattern.host_name_ = lower;
    return pattern;
}

Result<AddressPattern> AddressPattern::parse_numbers(std::string_view text, Form form) {
    const Notation& notation = form == Form::version_4 ? dotted : coloned;
    const std::size_t gap = form == Form::version_4 ? nowhere : text.find("::");
    const Result<Fields> parts =
        gap == nowhere ? fill_with_asterisks(split(text, notation.separator), notation.parts)
                       : fill_with_zeros(text, gap);
    if (!parts) {
        return failure_of(parts);
    }
    AddressPattern pattern;
    pattern.form_ = form;
    for (const std::string_view part : *parts) {
        const Result<Range> range = parse_part(part, form);
        if (!range) {
            return failure_of(range);
        }
        pattern.parts_.push_back(*range);
    }
    pattern.unmap();
    return pattern;
}

Result<AddressPattern::Range> AddressPattern::parse_part(std::string_view text, Form form) {
    const Notation& notation = form == Form::version_4 ? dotted : coloned;
    if (text == "*") {
        return Range{0, notation.highest};
    }
    const std::size_t hyphen = text.find('-');
    const auto low = number_in(text.substr(0, hyphen), notation);
    const auto high = hyphen == nowhere ? low : number_in(text.substr(hyphen + 1), notation);
    if (!low || !high) {
        return fail(fmt::format("'{}' is not an asterisk, a number up to {} or a range of them",
                                text, form == Form::version_4 ? "255" : "FFFF"));
    }
    if (*low > *high) {
        return fail(fmt::format("the range {} runs backwards", text));
    }
    return Range{*low, *high};
}

/// An IPv4 client of an IPv6 socket must meet the rules that were written for IPv4.
void AddressPattern::unmap() {
    constexpr Range zero{0, 0};
    const std::vector<Range> prefix{zero, zero, zero, zero, zero, {0xFFFF, 0xFFFF}};
    if (form_ != Form::version_6 || !is_single() ||
        !std::equal(prefix.begin(), prefix.end(), parts_.begin())) {
        return;
    }
    std::vector<Range> bytes;
    for (const unsigned pair : {parts_[6].low, parts_[7].low}) {
        bytes.push_back({pair >> 8U, pair >> 8U});
        bytes.push_back({pair & 0xFFU, pair & 0xFFU});
    }
    form_ = Form::version_4;
    parts_ = std::move(bytes);
}

bool AddressPattern::is_single() const {
    if (is_host_name()) {
        return host_name_.find('*') == nowhere;
    }
    return !parts_.empty() &&
           std::ranges::all_of(parts_, [](const Range& part) { return part.low == part.high; });
}

bool AddressPattern::covers(const AddressPattern& single) const {
    if (form_ == Form::asterisk || form_ == Form::blank) {
        return true;
    }
    return form_ == single.form_ && matches_wildcards(host_name_, single.host_name_) &&
           std::ranges::equal(parts_, single.parts_, &Range::holds);
}

bool AddressPattern::crosses(const AddressPattern& other) const {
    const auto [mine, theirs] = std::ranges::mismatch(parts_, other.parts_);
    if (form_ != other.form_ || mine == parts_.end()) {
        return false;
    }
    const auto meet = [](const Range& one, const Range& another) {
        return one.low <= another.high && another.low <= one.high;
    };
    return std::ranges::equal(parts_, other.parts_, meet) && !mine->holds(*theirs) &&
           !theirs->holds(*mine);
}

std::string AddressPattern::rank() const {
    std::string rank = std::to_string(static_cast<int>(form_));
    for (const auto& [low, high] : parts_) {
        rank += fmt::format("{:04x}{:04x}", high - low, low);
    }
    return rank + rank_of_wildcards(host_name_);
}

AddressPattern AddressPattern::every_address(Form form) {
    const Notation& notation = form == Form::version_4 ? dotted : coloned;
    AddressPattern pattern;
    pattern.form_ = form;
    pattern.parts_.resize(notation.parts, {0, notation.highest});
    return pattern;
}

std::vector<std::string> AddressPattern::without(const AddressPattern& single) const {
    std::vector<std::string> rest;
    AddressPattern piece = *this;
    if (parts_.empty()) {
        const bool is_version_4 = single.form_ == Form::version_4;
        piece = every_address(is_version_4 ? Form::version_4 : Form::version_6);
        rest.push_back(
            every_address(is_version_4 ? Form::version_6 : Form::version_4).numbers_as_text());
    }
    const auto keep = [&] {
        // Read back, an IPv4 address in the form of IPv6 would match a client that this does not.
        AddressPattern as_read = piece;
        as_read.unmap();
        if (as_read.form_ == piece.form_) {
            rest.push_back(piece.numbers_as_text());
        }
    };
    for (std::size_t index = 0; index < single.parts_.size(); ++index) {
        Range& part = piece.parts_.at(index);
        const auto [low, high] = part;
        const unsigned number = single.parts_[index].low;
        if (low < number) {
            part = {low, number - 1};
            keep();
        }
        if (number < high) {
            part = {number + 1, high};
            keep();
        }
        part = {number, number};
    }
    return rest;
}

std::string AddressPattern::numbers_as_text() const {
    const Notation& notation = form_ == Form::version_4 ? dotted : coloned;
    const auto digits = [&](unsigned number) {
        return form_ == Form::version_4 ? std::to_string(number) : fmt::format("{:x}", number);
    };
    const Range any{0, notation.highest};
    std::string text;
    for (auto part = parts_.begin(); part != parts_.end(); ++part) {
        if (part != parts_.begin()) {
            text += notation.separator;
            if (std::count(part, parts_.end(), any) == parts_.end() - part) {
                return text + '*';
            }
        }
        text += digits(part->low) + (part->low == part->high ? "" : '-' + digits(part->high));
    }
    return text;
}

}  // namespace quoin::security
