#include "dlq/values.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <cmqc.h>
#include <cmqstrc.h>
#include <fmt/format.h>

#include "base/names.hpp"
#include "base/spelling.hpp"

namespace quoin::dlq {
namespace {

constexpr std::int32_t largest_number = 999'999'999;

tl::unexpected<Error> bad_value(const Item& item, std::string_view rule,
                                std::span<const std::string_view> candidates = {}) {
    const std::string_view meant = likely_meant(absl::AsciiStrToUpper(item.value), candidates);
    return fail(fmt::format("{} cannot be '{:.64}': it must be {}{}", item.keyword, item.value,
                            rule, meant.empty() ? "" : fmt::format(". Did you mean {}?", meant)));
}

}  // namespace

Result<std::int32_t> number_of(const Item& item, std::int32_t least) {
    std::int32_t number = 0;
    if (!absl::SimpleAtoi(item.value, &number) || number < least || number > largest_number) {
        return bad_value(item, fmt::format("a number from {} to {}", least, largest_number));
    }
    return number;
}

Result<std::int32_t> constant_of(const Item& item,
                                 std::initializer_list<std::string_view> prefixes) {
    if (Result<std::int32_t> number = number_of(item, 0)) {
        return number;
    }
    std::vector<std::string_view> names;
    for (const auto& constant : MQI_BY_NAME_STR) {
        const std::string_view name = constant.name;
        if (std::ranges::none_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); })) {
            continue;
        }
        if (name == item.value) {
            return constant.value;
        }
        names.push_back(name);
    }
    return bad_value(item,
                     fmt::format("*, a number from 0 to {}, or an {} name", largest_number,
                                 fmt::join(prefixes, " or ")),
                     names);
}

Result<std::size_t> choice_of(const Item& item, std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find(words, absl::AsciiStrToUpper(item.value));
    if (found == words.end()) {
        return bad_value(item, fmt::format("one of {}", fmt::join(words, ", ")), words);
    }
    return static_cast<std::size_t>(found - words.begin());
}

Result<std::string> object_name_of(const Item& item) {
    const std::string& name = item.value;
    if (name.size() > MQ_OBJECT_NAME_LENGTH || (!name.empty() && !is_valid_name(name))) {
        return bad_value(item, "a name: at most 48 letters, digits and . / _ %");
    }
    return name;
}

Result<std::string> pattern_of(const Item& item, std::size_t width) {
    const auto asterisks = static_cast<std::size_t>(std::ranges::count(item.value, '*'));
    if (item.value.size() - asterisks > width) {
        return bad_value(item, fmt::format("at most {} characters, apart from asterisks", width));
    }
    if (item.value.starts_with('"')) {
        // Read as it stands it would match nothing, and leave its messages to a later rule.
        return bad_value(item, "in single quotes, not double ones");
    }
    return item.value;
}

}  // namespace quoin::dlq
