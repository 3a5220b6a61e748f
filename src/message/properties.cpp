#include "message/properties.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <type_traits>

#include "base/trimming.hpp"

namespace quoin::message {
namespace {

struct Synonym {
    std::string_view short_name;
    std::string_view full_name;
};

constexpr auto synonyms = std::to_array<Synonym>({
    {"JMSCorrelationID", "jms.Cid"},  {"JMSDeliveryMode", "jms.Dlv"}, {"JMSDestination", "jms.Dst"},
    {"JMSExpiration", "jms.Exp"},     {"JMSPriority", "jms.Pri"},     {"JMSReplyTo", "jms.Rto"},
    {"JMSTimestamp", "jms.Tms"},      {"JMSType", "mcd.Type"},        {"JMSXGroupID", "jms.Gid"},
    {"JMSXGroupSeq", "jms.Seq"},      {"MQIsRetained", "mqps.Ret"},   {"MQPubFormat", "mqpse.Pfmt"},
    {"MQPubLevel", "mqps.Pbl"},       {"MQPubOptions", "mqps.Pub"},   {"MQPubSeqNum", "mqpse.Seq"},
    {"MQPubStrIntData", "mqpse.Sid"}, {"MQPubTime", "mqpse.Pts"},     {"MQSubUserData", "mqps.Sud"},
    {"MQTopicString", "mqps.Top"},
});

constexpr std::string_view user_prefix = "usr.";

/// Empty for a name that belongs in `usr`.
std::string_view name_outside_user_folder(std::string_view name) {
    if (name.find('.') != std::string_view::npos) {
        return name;
    }
    const auto* synonym = std::ranges::find(synonyms, name, &Synonym::short_name);
    return synonym == synonyms.end() ? std::string_view{} : synonym->full_name;
}

/// It builds no string, because a selector asks this of every message.
auto is_named(std::string_view name) {
    return [name, full = name_outside_user_folder(name)](const Property& property) {
        const std::string_view own = property.name;
        return full.empty() ? own.starts_with(user_prefix) && own.substr(user_prefix.size()) == name
                            : own == full;
    };
}

template <typename Number>
std::string number_text(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        // Java reads no other spelling of these.
        if (std::isnan(number)) {
            return "NaN";
        }
        if (std::isinf(number)) {
            return number < 0 ? "-Infinity" : "Infinity";
        }
    }
    std::array<char, 32> digits{};
    return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

template <typename Number>
std::optional<PropertyValue> number_from(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? std::optional<PropertyValue>{number}
                                                     : std::nullopt;
}

std::optional<PropertyValue> bytes_from(std::string_view text) {
    if (text.size() % 2 != 0) {
        return std::nullopt;
    }
    Bytes bytes;
    bytes.reserve(text.size() / 2);
    for (; !text.empty(); text.remove_prefix(2)) {
        const std::string_view pair = text.substr(0, 2);
        std::uint8_t byte = 0;
        if (std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end()) {
            return std::nullopt;
        }
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

std::optional<PropertyValue> boolean_from(std::string_view text) {
    const auto spells = [&](std::string_view word) {
        return std::ranges::equal(text, word, {}, [](char letter) { return letter | 0x20; });
    };
    if (text == "1" || spells("true")) {
        return true;
    }
    return text == "0" || spells("false") ? std::optional<PropertyValue>{false} : std::nullopt;
}

}  // namespace

std::int32_t type_of(const PropertyValue& value) {
    static constexpr std::array<std::int32_t, std::variant_size_v<PropertyValue>> types{
        MQTYPE_NULL,  MQTYPE_BOOLEAN, MQTYPE_BYTE_STRING, MQTYPE_INT8,    MQTYPE_INT16,
        MQTYPE_INT32, MQTYPE_INT64,   MQTYPE_FLOAT32,     MQTYPE_FLOAT64, MQTYPE_STRING};
    return types.at(value.index());
}

std::string to_text(const PropertyValue& value) {
    return std::visit(
        []<typename Held>(const Held& held) -> std::string {
            if constexpr (std::is_same_v<Held, std::monostate>) {
                return {};
            } else if constexpr (std::is_same_v<Held, bool>) {
                return held ? "1" : "0";
            } else if constexpr (std::is_same_v<Held, Bytes>) {
                return to_hex(held);
            } else if constexpr (std::is_same_v<Held, std::string>) {
                return held;
            } else {
                return number_text(held);
            }
        },
        value);
}

std::optional<PropertyValue> value_from_text(std::int32_t type, std::string_view text) {
    const std::string_view bare = trimmed(text);
    switch (type) {
        case MQTYPE_STRING:
            return std::string{text};
        case MQTYPE_NULL:
            return bare.empty() ? std::optional{PropertyValue{}} : std::nullopt;
        case MQTYPE_BOOLEAN:
            return boolean_from(bare);
        case MQTYPE_BYTE_STRING:
            return bytes_from(bare);
        case MQTYPE_INT8:
            return number_from<std::int8_t>(bare);
        case MQTYPE_INT16:
            return number_from<std::int16_t>(bare);
        case MQTYPE_INT32:
            return number_from<std::int32_t>(bare);
        case MQTYPE_INT64:
            return number_from<std::int64_t>(bare);
        case MQTYPE_FLOAT32:
            return number_from<float>(bare);
        case MQTYPE_FLOAT64:
            return number_from<double>(bare);
        default:
            return std::nullopt;
    }
}

std::string full_name(std::string_view name) {
    const std::string_view full = name_outside_user_folder(name);
    return full.empty() ? std::string{user_prefix}.append(name) : std::string{full};
}

std::string_view short_name(std::string_view full) {
    if (full.starts_with(user_prefix)) {
        const std::string_view rest = full.substr(user_prefix.size());
        return name_outside_user_folder(rest).empty() ? rest : full;
    }
    const auto* synonym = std::ranges::find(synonyms, full, &Synonym::full_name);
    return synonym == synonyms.end() ? full : synonym->short_name;
}

const PropertyValue* PropertySet::find(std::string_view name) const {
    const auto found = std::ranges::find_if(items_, is_named(name));
    return found == items_.end() ? nullptr : &found->value;
}

void PropertySet::set(std::string_view name, PropertyValue value,
                      const PropertyDescriptor& descriptor) {
    Property property{full_name(name), std::move(value), descriptor};
    const auto found = std::ranges::find(items_, property.name, &Property::name);
    if (found == items_.end()) {
        items_.push_back(std::move(property));
    } else {
        *found = std::move(property);
    }
}

void PropertySet::merge(const PropertySet& newer) {
    // Either set may have tens of thousands, so neither is searched from end to end.
    std::vector<std::string_view> names(newer.size());
    std::ranges::transform(newer, names.begin(), &Property::name);
    std::ranges::sort(names);
    std::erase_if(items_, [&](const Property& property) {
        return std::ranges::binary_search(names, std::string_view{property.name});
    });
    items_.insert(items_.end(), newer.begin(), newer.end());
}

void PropertySet::erase(std::string_view name) {
    std::erase_if(items_, is_named(name));
}

}  // namespace quoin::message
