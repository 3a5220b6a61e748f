#include "client/properties/descriptor_fields.hpp"

#include <algorithm>

#include "base/identifiers.hpp"
#include "base/names.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::client {
namespace {

using message::MqmdField;
using message::PropertyValue;

/// The Version tells of the structure, and not of the message.
std::span<const MqmdField> fields() {
    return message::mqmd_fields().subspan(1);
}

PropertyValue value_of(const MqmdField& field, const MQMD& descriptor) {
    if (field.kind == MqmdField::Kind::number) {
        return field.number_in(descriptor);
    }
    if (field.kind == MqmdField::Kind::bytes) {
        const ByteView bytes = bytes_of(field.bytes_in(descriptor));
        return Bytes{bytes.begin(), bytes.end()};
    }
    return std::string{unpadded(field.bytes_in(descriptor))};
}

void copy_field(const MqmdField& field, const MQMD& from, MQMD& to) {
    std::ranges::copy(field.bytes_in(from), field.place_in(to).begin());
}

/// The count of fields if there is none of that name.
std::size_t position_of(std::string_view name) {
    const auto all = fields();
    return static_cast<std::size_t>(std::ranges::find(all, name, &MqmdField::name) - all.begin());
}

Outcome<std::size_t> index_of(std::string_view name) {
    const std::size_t index = position_of(name.substr(descriptor_prefix.size()));
    if (index == fields().size()) {
        return refuse(Reason::property_name_error, std::string{name} + " is no field of an MQMD");
    }
    return index;
}

ByteView content_of(const PropertyValue& value) {
    if (const auto* number = std::get_if<std::int32_t>(&value)) {
        return std::as_bytes(std::span{number, 1});
    }
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? bytes_of(*text) : std::get<Bytes>(value);
}

std::string jms_identifier(std::span<const MQBYTE> identifier) {
    std::string digits = to_hex(std::as_bytes(identifier));
    std::ranges::transform(digits, digits.begin(), [](char digit) { return digit | 0x20; });
    return "ID:" + digits;
}

}  // namespace

message::PropertySet DescriptorFields::as_properties() const {
    message::PropertySet properties;
    for (const MqmdField& field : fields()) {
        properties.items().push_back({std::string{descriptor_prefix}.append(field.name),
                                      value_of(field, descriptor_),
                                      {.copy_options = MQCOPY_NONE}});
    }
    return properties;
}

message::PropertySet DescriptorFields::as_jms_headers() const {
    message::PropertySet headers;
    const auto add = [&](std::string_view header, std::string_view field, PropertyValue value) {
        if (is_set_[position_of(field)]) {
            headers.set(header, std::move(value));
        }
    };
    const auto text = [](std::span<const MQCHAR> field) {
        return std::string{unpadded({field.data(), field.size()})};
    };
    add("JMSMessageID", "MsgId", jms_identifier(descriptor_.MsgId));
    if (!CorrelationId::from(std::as_bytes(std::span{descriptor_.CorrelId})).is_none()) {
        add("JMSCorrelationID", "CorrelId", jms_identifier(descriptor_.CorrelId));
    }
    add("JMSDeliveryMode", "Persistence", descriptor_.Persistence == MQPER_PERSISTENT ? 2 : 1);
    add("JMSPriority", "Priority", descriptor_.Priority);
    add("JMSRedelivered", "BackoutCount", descriptor_.BackoutCount > 0);
    add("JMSXDeliveryCount", "BackoutCount", std::min(descriptor_.BackoutCount, INT32_MAX - 1) + 1);
    add("JMSXAppID", "PutApplName", text(descriptor_.PutApplName));
    add("JMSXUserID", "UserIdentifier", text(descriptor_.UserIdentifier));
    return headers;
}

Outcome<void> DescriptorFields::set(std::string_view name, const PropertyValue& value) {
    return index_of(name).and_then([&](std::size_t index) -> Outcome<void> {
        const MqmdField& field = fields()[index];
        const std::int32_t type = message::type_of(value_of(field, descriptor_));
        if (message::type_of(value) != type) {
            return refuse(Reason::property_type_error,
                          std::string{name} + " takes the type " + std::to_string(type));
        }
        const MutableByteView place = std::as_writable_bytes(field.place_in(descriptor_));
        const ByteView content = content_of(value);
        if (content.size() > place.size()) {
            return refuse(Reason::property_value_too_big,
                          std::string{name} + " holds " + std::to_string(place.size()) + " bytes");
        }
        std::ranges::fill(place, type == MQTYPE_STRING ? std::byte{' '} : std::byte{0});
        copy_bytes(content, place);
        is_set_.set(index);
        return {};
    });
}

Outcome<void> DescriptorFields::reset(std::string_view name) {
    return index_of(name).map([&](std::size_t index) {
        copy_field(fields()[index], MQMD{MQMD_DEFAULT}, descriptor_);
        is_set_.reset(index);
    });
}

void DescriptorFields::lay_over(MQMD& descriptor) const {
    for (std::size_t index = 0; index < fields().size(); ++index) {
        if (is_set_[index]) {
            copy_field(fields()[index], descriptor_, descriptor);
        }
    }
}

}  // namespace quoin::client
