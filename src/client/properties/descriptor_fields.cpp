#include "client/properties/descriptor_fields.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "base/codec.hpp"

namespace quoin::client {
namespace {

using message::PropertyValue;

struct Field {
    std::string_view name;
    std::int32_t type;
    MutableByteView (*place_in)(MQMD&);

    [[nodiscard]] PropertyValue read(MQMD& descriptor) const {
        const ByteView bytes = place_in(descriptor);
        if (type == MQTYPE_INT32) {
            return Decoder{bytes}.read<std::int32_t>();
        }
        if (type == MQTYPE_STRING) {
            return std::string{unpadded(text_of(bytes))};
        }
        return Bytes{bytes.begin(), bytes.end()};
    }
};

template <auto Member>
constexpr Field field(std::string_view name) {
    using Element = std::remove_extent_t<std::remove_reference_t<decltype(MQMD{}.*Member)>>;
    constexpr std::int32_t array_type =
        std::is_same_v<Element, MQCHAR> ? MQTYPE_STRING : MQTYPE_BYTE_STRING;
    return {name, std::is_same_v<Element, MQLONG> ? MQTYPE_INT32 : array_type,
            [](MQMD& descriptor) -> MutableByteView {
                return std::as_writable_bytes(std::span{&(descriptor.*Member), 1});
            }};
}

constexpr std::array<Field, DescriptorFields::count> fields{
    field<&MQMD::Report>("Report"),
    field<&MQMD::MsgType>("MsgType"),
    field<&MQMD::Expiry>("Expiry"),
    field<&MQMD::Feedback>("Feedback"),
    field<&MQMD::Encoding>("Encoding"),
    field<&MQMD::CodedCharSetId>("CodedCharSetId"),
    field<&MQMD::Format>("Format"),
    field<&MQMD::Priority>("Priority"),
    field<&MQMD::Persistence>("Persistence"),
    field<&MQMD::MsgId>("MsgId"),
    field<&MQMD::CorrelId>("CorrelId"),
    field<&MQMD::BackoutCount>("BackoutCount"),
    field<&MQMD::ReplyToQ>("ReplyToQ"),
    field<&MQMD::ReplyToQMgr>("ReplyToQMgr"),
    field<&MQMD::UserIdentifier>("UserIdentifier"),
    field<&MQMD::AccountingToken>("AccountingToken"),
    field<&MQMD::ApplIdentityData>("ApplIdentityData"),
    field<&MQMD::PutApplType>("PutApplType"),
    field<&MQMD::PutApplName>("PutApplName"),
    field<&MQMD::PutDate>("PutDate"),
    field<&MQMD::PutTime>("PutTime"),
    field<&MQMD::ApplOriginData>("ApplOriginData"),
    field<&MQMD::GroupId>("GroupId"),
    field<&MQMD::MsgSeqNumber>("MsgSeqNumber"),
    field<&MQMD::Offset>("Offset"),
    field<&MQMD::MsgFlags>("MsgFlags"),
    field<&MQMD::OriginalLength>("OriginalLength"),
};

Outcome<std::size_t> index_of(std::string_view name) {
    const auto* found =
        std::ranges::find(fields, name.substr(descriptor_prefix.size()), &Field::name);
    if (found == fields.end()) {
        return refuse(Reason::property_name_error, std::string{name} + " is no field of an MQMD");
    }
    return static_cast<std::size_t>(found - fields.begin());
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
    MQMD copy = descriptor_;
    for (const Field& field : fields) {
        properties.items().push_back(
            {std::string{descriptor_prefix}.append(field.name), field.read(copy)});
    }
    return properties;
}

message::PropertySet DescriptorFields::as_jms_headers() const {
    message::PropertySet headers;
    const auto add = [&](std::string_view header, std::string_view field, PropertyValue value) {
        const auto* source = std::ranges::find(fields, field, &Field::name);
        if (is_set_[static_cast<std::size_t>(source - fields.begin())]) {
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
        const Field& field = fields.at(index);
        if (message::type_of(value) != field.type) {
            return refuse(Reason::property_type_error,
                          std::string{name} + " takes the type " + std::to_string(field.type));
        }
        const MutableByteView place = field.place_in(descriptor_);
        const ByteView content = content_of(value);
        if (content.size() > place.size()) {
            return refuse(Reason::property_value_too_big,
                          std::string{name} + " holds " + std::to_string(place.size()) + " bytes");
        }
        std::ranges::fill(place, field.type == MQTYPE_STRING ? std::byte{' '} : std::byte{0});
        copy_bytes(content, place);
        is_set_.set(index);
        return {};
    });
}

Outcome<void> DescriptorFields::reset(std::string_view name) {
    return index_of(name).map([&](std::size_t index) {
        MQMD defaults{MQMD_DEFAULT};
        copy_bytes(fields.at(index).place_in(defaults), fields.at(index).place_in(descriptor_));
        is_set_.reset(index);
    });
}

void DescriptorFields::lay_over(MQMD& descriptor) const {
    MQMD copy = descriptor_;
    for (std::size_t index = 0; index < count; ++index) {
        if (is_set_[index]) {
            copy_bytes(fields.at(index).place_in(copy), fields.at(index).place_in(descriptor));
        }
    }
}

}  // namespace quoin::client
