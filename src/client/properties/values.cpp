#include "client/properties/values.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "message/headers.hpp"

namespace quoin::client {
namespace {

using message::PropertyValue;

/// `Held` is the type in the handle, and `Stored` that in the application's memory.
template <typename Held, typename Stored = Held>
Outcome<PropertyValue> read_number(std::string_view given, MQLONG encoding) {
    if (given.size() != sizeof(Stored)) {
        return refuse(Reason::buffer_length_error,
                      "for this type, ValueLength must be " + std::to_string(sizeof(Stored)));
    }
    std::string bytes{given};
    if (message::is_big_endian(encoding)) {
        std::ranges::reverse(bytes);
    }
    Stored number{};
    std::memcpy(&number, bytes.data(), sizeof number);
    return static_cast<Held>(number);
}

Outcome<PropertyValue> read_text_value(std::string_view given, const CharacterSet& set) {
    if (std::optional<std::string> text = set.to_utf8(given)) {
        return std::move(*text);
    }
    return refuse(Reason::source_ccsid_error,
                  "the value cannot be read in CCSID " + std::to_string(set.ccsid()));
}

tl::unexpected<Refusal> unknown_type(MQLONG type) {
    return refuse(Reason::property_type_error, std::to_string(type) + " is no property type");
}

struct Widening {
    MQLONG type;
    /// The MQTYPE_ constants are bits, so this is the set of the types that convert to it.
    MQLONG sources;
};

constexpr MQLONG to_int8 = MQTYPE_STRING | MQTYPE_BOOLEAN;
constexpr auto widenings = std::to_array<Widening>({
    {MQTYPE_NULL, 0},
    {MQTYPE_BYTE_STRING, 0},
    {MQTYPE_BOOLEAN, MQTYPE_STRING},
    {MQTYPE_INT8, to_int8},
    {MQTYPE_INT16, to_int8 | MQTYPE_INT8},
    {MQTYPE_INT32, to_int8 | MQTYPE_INT8 | MQTYPE_INT16},
    {MQTYPE_INT64, to_int8 | MQTYPE_INT8 | MQTYPE_INT16 | MQTYPE_INT32},
    {MQTYPE_FLOAT32, MQTYPE_STRING},
    {MQTYPE_FLOAT64, MQTYPE_STRING | MQTYPE_FLOAT32},
    {MQTYPE_STRING, ~MQTYPE_NULL},
});

}  // namespace

Outcome<PropertyValue> read_value(const GivenValue& given, MQLONG ccsid, MQLONG encoding) {
    const bool is_terminated = given.type == MQTYPE_STRING && given.length == MQVL_NULL_TERMINATED;
    if ((given.length < 0 && !is_terminated) || (given.type == MQTYPE_NULL && given.length != 0)) {
        return refuse(Reason::buffer_length_error, "ValueLength does not suit the type");
    }
    if (given.start == nullptr && given.length != 0) {
        return refuse(Reason::buffer_error, "the pointer to the value is null");
    }
    const CharacterSet set{ccsid, encoding};
    const auto* start = static_cast<const char*>(given.start);
    const std::string_view bytes =
        is_terminated ? set.up_to_terminator(start)
                      : std::string_view{start, static_cast<std::size_t>(given.length)};
    switch (given.type) {
        case MQTYPE_NULL:
            return PropertyValue{};
        case MQTYPE_BOOLEAN:
            return read_number<bool, MQBOOL>(bytes, encoding);
        case MQTYPE_BYTE_STRING:
            return Bytes{bytes_of(bytes).begin(), bytes_of(bytes).end()};
        case MQTYPE_INT8:
            return read_number<std::int8_t>(bytes, encoding);
        case MQTYPE_INT16:
            return read_number<std::int16_t>(bytes, encoding);
        case MQTYPE_INT32:
            return read_number<std::int32_t>(bytes, encoding);
        case MQTYPE_INT64:
            return read_number<std::int64_t>(bytes, encoding);
        case MQTYPE_FLOAT32:
            return read_number<float>(bytes, encoding);
        case MQTYPE_FLOAT64:
            return read_number<double>(bytes, encoding);
        case MQTYPE_STRING:
            return read_text_value(bytes, set);
        default:
            return unknown_type(given.type);
    }
}

std::string bytes_of_value(const PropertyValue& value, MQLONG encoding) {
    return std::visit(
        [&]<typename Held>(const Held& held) -> std::string {
            if constexpr (std::is_arithmetic_v<Held>) {
                const std::conditional_t<std::is_same_v<Held, bool>, MQBOOL, Held> number = held;
                std::string bytes{text_of(std::as_bytes(std::span{&number, 1}))};
                if (message::is_big_endian(encoding)) {
                    std::ranges::reverse(bytes);
                }
                return bytes;
            } else if constexpr (std::is_same_v<Held, std::monostate>) {
                return {};
            } else {
                return std::string{text_of(std::as_bytes(std::span{held}))};
            }
        },
        value);
}

Outcome<PropertyValue> convert_type(const PropertyValue& value, MQLONG type) {
    const MQLONG own = message::type_of(value);
    if (type == MQTYPE_AS_SET || type == own) {
        return value;
    }
    const auto* widening = std::ranges::find(widenings, type, &Widening::type);
    if (widening == widenings.end()) {
        return unknown_type(type);
    }
    if ((widening->sources & own) == 0) {
        return refuse(Reason::prop_conv_not_supported, "the property has the type " +
                                                           std::to_string(own) +
                                                           ", which does not convert to that one");
    }
    if (own == MQTYPE_BOOLEAN && type == MQTYPE_STRING) {
        return std::string{std::get<bool>(value) ? "TRUE" : "FALSE"};
    }
    if (own == MQTYPE_FLOAT32 && type == MQTYPE_FLOAT64) {
        return double{std::get<float>(value)};
    }
    if (auto converted = message::value_from_text(type, message::to_text(value))) {
        return std::move(*converted);
    }
    return refuse(Reason::prop_number_format_error,
                  "the property's text is no value of the type " + std::to_string(type));
}

}  // namespace quoin::client
