#include "admin/pcf/values.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <utility>

#include <cmqxc.h>

#include "admin/filter.hpp"
#include "base/names.hpp"

namespace quoin::admin::pcf {
namespace {

using message::pcf::Text;
using message::pcf::TextList;
using objects::Attribute;
using objects::Family;
using objects::Type;
using Integers = std::vector<std::int32_t>;
using Texts = std::vector<std::string>;

/// Longer texts, such as topic strings, have no fixed width.
constexpr std::size_t widest_field = MQ_CONN_NAME_LENGTH;

/// A list that PCF always gives at one length, filled up with a value that means "no more".
struct FixedList {
    Selector selector;
    std::size_t length;
    std::int32_t filler;
};

constexpr FixedList fixed_lists[] = {
    {MQIACH_HDR_COMPRESSION, 2, MQCOMPRESS_NOT_AVAILABLE},
    {MQIACH_MSG_COMPRESSION, 16, MQCOMPRESS_NOT_AVAILABLE},
    {MQIA_SUITE_B_STRENGTH, MQ_SUITE_B_SIZE, MQ_SUITE_B_NOT_AVAILABLE},
};

const FixedList* fixed_list(Selector selector) {
    const FixedList* found = std::ranges::find(fixed_lists, selector, &FixedList::selector);
    return found == std::end(fixed_lists) ? nullptr : found;
}

std::optional<objects::Value> take_value(const Attribute& attribute, Parameters& parameters) {
    const Selector selector = attribute.selector;
    switch (attribute.type) {
        case Type::integer:
        case Type::choice:
        case Type::flag:
            return parameters.take_integer(selector);
        case Type::choice_list: {
            std::optional<Integers> list = parameters.take_integers(selector);
            if (const FixedList* fixed = fixed_list(selector); list && fixed != nullptr) {
                std::erase(*list, fixed->filler);
            }
            return list;
        }
        case Type::text_list:
        case Type::name_list:
            return parameters.take_texts(selector);
        case Type::hexadecimal: {
            std::optional<std::string> digits = parameters.take_bytes(selector);
            if (digits && digits->size() < attribute.length) {
                digits->resize(attribute.length, '0');
            }
            return digits;
        }
        case Type::text:
        case Type::name:
        case Type::secret:
            break;
    }
    return parameters.take_text(selector);
}

std::optional<Comparison> comparison_of(std::int32_t number) {
    using enum Comparison;
    constexpr std::pair<std::int32_t, Comparison> operators[] = {
        {MQCFOP_LESS, less},
        {MQCFOP_GREATER, greater},
        {MQCFOP_EQUAL, equal},
        {MQCFOP_NOT_EQUAL, not_equal},
        {MQCFOP_NOT_GREATER, not_greater},
        {MQCFOP_NOT_LESS, not_less},
        {MQCFOP_LIKE, like},
        {MQCFOP_NOT_LIKE, not_like},
        {MQCFOP_CONTAINS, contains},
        {MQCFOP_EXCLUDES, excludes},
        {MQCFOP_CONTAINS_GEN, contains_like},
        {MQCFOP_EXCLUDES_GEN, excludes_like}};
    for (const auto& [candidate, comparison] : operators) {
        if (candidate == number) {
            return comparison;
        }
    }
    return std::nullopt;
}

const Attribute* find_in(Family family, Selector selector) {
    for (const objects::Kind kind : objects::all_kinds()) {
        const Attribute* attribute = objects::find_attribute(kind, selector);
        if (attribute != nullptr &&
            displayed_among(objects::family_of(kind)) == displayed_among(family)) {
            return attribute;
        }
    }
    return nullptr;
}

/// What the three structures for filters have in common.
struct Condition {
    std::int32_t comparison;
    decltype(Filter::operand) operand;
    std::int32_t wrong_attribute;
    std::int32_t wrong_comparison;
};

Condition condition_in(const message::pcf::Value& value) {
    if (const auto* text = std::get_if<message::pcf::Filter<Text>>(&value)) {
        return {text->comparison, std::string{unpadded(text->operand.characters)},
                MQRCCF_CFSF_PARM_ID_ERROR, MQRCCF_CFSF_OPERATOR_ERROR};
    }
    if (const auto* bytes = std::get_if<message::pcf::Filter<Bytes>>(&value)) {
        return {bytes->comparison, to_hex(bytes->operand), MQRCCF_CFBF_PARM_ID_ERROR,
                MQRCCF_CFBF_OPERATOR_ERROR};
    }
    const auto& number = std::get<message::pcf::Filter<std::int32_t>>(value);
    return {number.comparison, number.operand, MQRCCF_CFIF_PARM_ID_ERROR,
            MQRCCF_CFIF_OPERATOR_ERROR};
}

Filter read_filter(const Parameter& parameter, Family family, Parameters& parameters) {
    const Selector selector = parameter.selector;
    Condition condition = condition_in(parameter.value);
    const Attribute* attribute = find_in(family, selector);
    const bool is_of_number = selector <= MQIA_LAST;
    if (attribute == nullptr ||
        is_of_number != std::holds_alternative<std::int32_t>(condition.operand)) {
        parameters.reject(condition.wrong_attribute, selector);
        return {};
    }
    const std::optional<Comparison> comparison = comparison_of(condition.comparison);
    if (!comparison || !applies_to(*comparison, attribute->type)) {
        parameters.reject(condition.wrong_comparison, selector);
        return {};
    }
    return {selector, *comparison, std::move(condition.operand)};
}

/// A selector that stands for some of the attributes is given all of them.
bool names_a_group(Selector selector) {
    constexpr Selector groups[] = {
        MQIACF_ALL,           MQIACF_MONITORING,   MQIACF_SUB_SUMMARY,
        MQIACF_Q_MGR_CLUSTER, MQIACF_Q_MGR_DQM,    MQIACF_Q_MGR_EVENT,
        MQIACF_Q_MGR_PUBSUB,  MQIACF_Q_MGR_SYSTEM, MQIACF_Q_MGR_STATUS_LOG};
    return std::ranges::count(groups, selector) > 0;
}

std::size_t width_of(const Attribute& attribute) {
    return attribute.length <= widest_field ? attribute.length : 0;
}

std::string padded(std::string text, std::size_t width) {
    text.resize(std::max(text.size(), width), ' ');
    return text;
}

struct Writer {
    const Attribute& attribute;

    Parameter operator()(std::int32_t number) const { return {attribute.selector, number}; }

    Parameter operator()(const std::string& text) const {
        if (attribute.type == Type::hexadecimal) {
            return {attribute.selector, bytes_from(text, attribute.length / 2)};
        }
        return text_parameter(attribute.selector, text, width_of(attribute));
    }

    Parameter operator()(Integers list) const {
        const Selector selector = attribute.selector;
        if (selector == MQIACF_OPEN_OPTIONS || selector == MQIACF_CONNECT_OPTIONS) {
            return {selector, std::accumulate(list.begin(), list.end(), 0, std::bit_or{})};
        }
        // The lists of a status have a pair of values, and no filling.
        const FixedList* fixed = fixed_list(selector);
        if (fixed != nullptr && attribute.access == objects::Access::settable) {
            list.resize(std::max(list.size(), fixed->length), fixed->filler);
        }
        return {selector, std::move(list)};
    }

    Parameter operator()(Texts list) const {
        // A channel's exits and their data are lists only if there are several.
        const bool is_of_exit = attribute.selector >= MQCACH_SEC_EXIT_NAME &&
                                attribute.selector <= MQCACH_RCV_EXIT_USER_DATA;
        if (is_of_exit && list.size() <= 1) {
            return (*this)(list.empty() ? std::string{} : list.front());
        }
        for (std::string& text : list) {
            text = padded(std::move(text), width_of(attribute));
        }
        return {attribute.selector, TextList{std::move(list), utf8_ccsid}};
    }
};

}  // namespace

std::vector<Assignment> take_assignments(objects::Kind kind, Parameters& parameters) {
    std::vector<Assignment> assignments;
    for (const Attribute& attribute : objects::attributes_of(kind)) {
        if (attribute.access != objects::Access::settable) {
            continue;
        }
        if (auto value = take_value(attribute, parameters)) {
            assignments.push_back({attribute.selector, std::move(*value)});
        }
    }
    return assignments;
}

Display take_display(Subject subject, Selector list, Parameters& parameters) {
    Display display{std::move(subject)};
    display.attributes = parameters.take_integers(list).value_or(Integers{MQIACF_ALL});
    display.all_attributes = std::ranges::any_of(display.attributes, names_a_group);
    if (const Parameter* filter = parameters.take_filter()) {
        display.filters.push_back(read_filter(*filter, display.subject.family, parameters));
    }
    return display;
}

Parameter as_parameter(const Attribute& attribute, const objects::Value& value) {
    return std::visit(Writer{attribute}, value);
}

Parameter text_parameter(Selector selector, std::string_view text, std::size_t width) {
    return {selector, Text{padded(std::string{text}, width), utf8_ccsid}};
}

Bytes bytes_from(std::string_view digits, std::size_t width) {
    Bytes bytes(std::max(digits.size() / 2, width));
    for (std::size_t index = 0; index < digits.size() / 2; ++index) {
        std::uint8_t byte = 0;
        std::from_chars(&digits[2 * index], &digits[2 * index] + 2, byte, 16);
        bytes[index] = std::byte{byte};
    }
    return bytes;
}

}  // namespace quoin::admin::pcf
