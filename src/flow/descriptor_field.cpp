#include "flow/descriptor_field.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "base/names.hpp"
#include "base/spelling.hpp"
#include "document/yaml.hpp"
#include "message/correlation.hpp"
#include "message/properties.hpp"

namespace quoin::flow {
namespace {

Result<void> set_number(std::span<char> place, std::string_view name, std::string_view text) {
    const auto value = message::value_from_text(MQTYPE_INT32, text);
    if (!value) {
        return fail(fmt::format("{} takes a whole number, not '{:.100}'", name, text));
    }
    std::memcpy(place.data(), &std::get<std::int32_t>(*value), place.size());
    return {};
}

/// What the text spells if it is two digits for each byte of a field, and otherwise the text.
std::string bytes_spelt_by(std::string_view text, std::size_t size) {
    const std::string_view digits = text.substr(
        text.starts_with(message::identifier_prefix) ? message::identifier_prefix.size() : 0);
    const auto value = digits.size() == 2 * size
                           ? message::value_from_text(MQTYPE_BYTE_STRING, digits)
                           : std::nullopt;
    return std::string{value ? text_of(std::get<Bytes>(*value)) : text};
}

}  // namespace

Result<const DescriptorField*> find_descriptor_field(std::string_view name) {
    std::vector<std::string_view> names;
    for (const DescriptorField& field : message::mqmd_fields()) {
        if (document::is_same_word(field.name, name)) {
            return &field;
        }
        names.push_back(field.name);
    }
    return fail(fmt::format("the descriptor has no field '{}'; did you mean {}?", name,
                            nearest_word(name.empty() ? "MsgId" : name, names)));
}

std::string field_text(const DescriptorField& field, const MQMD& descriptor) {
    switch (field.kind) {
        case DescriptorField::Kind::number:
            return std::to_string(field.number_in(descriptor));
        case DescriptorField::Kind::bytes:
            return to_hex(bytes_of(field.bytes_in(descriptor)));
        default:
            return std::string{unpadded(field.bytes_in(descriptor))};
    }
}

Result<void> set_field(const DescriptorField& field, MQMD& descriptor, std::string_view text) {
    const std::span<char> place = field.place_in(descriptor);
    if (field.kind == DescriptorField::Kind::number) {
        return set_number(place, field.name, text);
    }
    const bool is_bytes = field.kind == DescriptorField::Kind::bytes;
    std::string value = is_bytes ? bytes_spelt_by(text, place.size()) : std::string{text};
    if (value.size() > place.size()) {
        return fail(fmt::format("{} holds {} bytes, and '{:.100}' has {}", field.name, place.size(),
                                text, text.size()));
    }
    value.resize(place.size(), is_bytes ? '\0' : ' ');
    std::ranges::copy(value, place.begin());
    return {};
}

}  // namespace quoin::flow
