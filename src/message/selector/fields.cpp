#include "message/selector/fields.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <vector>

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "message/correlation.hpp"
#include "message/selector/tokens.hpp"

namespace quoin::message::selector {

struct KnownField {
    enum class Form : std::uint8_t {
        plain,
        /// Text that an MQMD pads with blanks.
        padded,
        /// JMS's spelling of an identifier: `ID:` and 48 hexadecimal digits.
        identifier,
    };

    std::string_view name;
    Value (*read)(const Descriptor&);
    Form form = Form::plain;
    /// A property that takes the descriptor's place in a message that has it.
    std::string_view property = {};
};

namespace {

using Form = KnownField::Form;

Value as_value(std::int32_t number) {
    return std::int64_t{number};
}

Value as_value(Persistence persistence) {
    return static_cast<std::int64_t>(persistence);
}

template <std::size_t Size, typename Tag>
Value as_value(const ShortText<Size, Tag>& text) {
    return std::string{text.view()};
}

template <std::size_t Size, typename Tag>
Value as_value(const Identifier<Size, Tag>& identifier) {
    return Bytes{identifier.bytes.begin(), identifier.bytes.end()};
}

Value widened(const PropertyValue& property) {
    return std::visit(
        []<typename Held>(const Held& held) -> Value {
            if constexpr (std::is_floating_point_v<Held>) {
                return double{held};
            } else if constexpr (std::is_signed_v<Held>) {
                return std::int64_t{held};
            } else {
                return held;
            }
        },
        property);
}

template <auto... Path>
Value member(const Descriptor& descriptor) {
    return as_value((descriptor.*....*Path));
}

template <auto Member>
constexpr auto identity = member<&Descriptor::identity, Member>;
template <auto Member>
constexpr auto origin = member<&Descriptor::origin, Member>;
template <auto Member>
constexpr auto group = member<&Descriptor::group, Member>;

std::string spelled(ByteView identifier) {
    std::string text{identifier_prefix};
    for (const std::byte byte : identifier) {
        text += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
    }
    return text;
}

/// The bytes of a MsgId, CorrelId or GroupId that `value` spells. Those that it leaves out are
/// zero.
std::optional<Bytes> identifier_spelled_by(const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    if (text == nullptr || !text->starts_with(identifier_prefix)) {
        return std::nullopt;
    }
    std::optional<Bytes> bytes = from_hex(std::string_view{*text}.substr(identifier_prefix.size()));
    if (!bytes || bytes->size() > MQ_MSG_ID_LENGTH) {
        return std::nullopt;
    }
    bytes->resize(MQ_MSG_ID_LENGTH);
    return bytes;
}

template <auto... Path>
Value jms_identifier(const Descriptor& descriptor) {
    const auto& identifier = (descriptor.*....*Path);
    return identifier.is_none() ? Value{} : spelled(identifier.bytes);
}

Value delivery_mode(const Descriptor& descriptor) {
    return std::string{descriptor.persistence == Persistence::persistent ? "PERSISTENT"
                                                                         : "NON_PERSISTENT"};
}

/// Milliseconds since 1970, unless an application has set a date or time that is none.
Value put_time(const Descriptor& descriptor) {
    using namespace std::chrono;
    const std::string text =
        fmt::format("{}{}", descriptor.origin.date.view(), descriptor.origin.time.view());
    if (text.size() != MQ_PUT_DATE_LENGTH + MQ_PUT_TIME_LENGTH ||
        text.find_first_not_of("0123456789") != std::string::npos) {
        return {};
    }
    const auto part = [&](std::size_t offset, std::size_t length) {
        std::uint16_t number = 0;
        std::from_chars(&text[offset], &text[offset + length], number);
        return number;
    };
    const year_month_day date{year{part(0, 4)}, month{part(4, 2)}, day{part(6, 2)}};
    const milliseconds time = sys_days{date}.time_since_epoch() + hours{part(8, 2)} +
                              minutes{part(10, 2)} + seconds{part(12, 2)} +
                              milliseconds{part(14, 2) * 10};
    return date.ok() ? Value{time.count()} : Value{};
}

Value never(const Descriptor& /*descriptor*/) {
    return std::int64_t{0};
}

Value is_redelivered(const Descriptor& descriptor) {
    return descriptor.backout_count > 0;
}

Value delivery_count(const Descriptor& descriptor) {
    return std::int64_t{descriptor.backout_count} + 1;
}

Value is_last_in_group(const Descriptor& descriptor) {
    return (descriptor.group.flags & MQMF_LAST_MSG_IN_GROUP) != 0;
}

constexpr auto descriptor_fields = std::to_array<KnownField>({
    {"Report", member<&Descriptor::report>},
    {"MsgType", member<&Descriptor::type>},
    {"Expiry", member<&Descriptor::expiry>},
    {"Feedback", member<&Descriptor::feedback>},
    {"Encoding", member<&Descriptor::encoding>},
    {"CodedCharSetId", member<&Descriptor::ccsid>},
    {"Format", member<&Descriptor::format>, Form::padded},
    {"Priority", member<&Descriptor::priority>},
    {"Persistence", member<&Descriptor::persistence>},
    {"MsgId", member<&Descriptor::message_id>},
    {"CorrelId", member<&Descriptor::correlation_id>},
    {"BackoutCount", member<&Descriptor::backout_count>},
    {"ReplyToQ", member<&Descriptor::reply_queue>, Form::padded},
    {"ReplyToQMgr", member<&Descriptor::reply_queue_manager>, Form::padded},
    {"UserIdentifier", identity<&IdentityContext::user>, Form::padded},
    {"AccountingToken", identity<&IdentityContext::accounting_token>},
    {"ApplIdentityData", identity<&IdentityContext::application_data>, Form::padded},
    {"PutApplType", origin<&OriginContext::application_type>},
    {"PutApplName", origin<&OriginContext::application_name>, Form::padded},
    {"PutDate", origin<&OriginContext::date>, Form::padded},
    {"PutTime", origin<&OriginContext::time>, Form::padded},
    {"ApplOriginData", origin<&OriginContext::application_data>, Form::padded},
    {"GroupId", group<&GroupPosition::id>},
    {"MsgSeqNumber", group<&GroupPosition::sequence_number>},
    {"Offset", group<&GroupPosition::offset>},
    {"MsgFlags", group<&GroupPosition::flags>},
    {"OriginalLength", group<&GroupPosition::original_length>},
});

/// The other headers, such as JMSType, are only other names for properties.
constexpr auto jms_fields = std::to_array<KnownField>({
    {"JMSMessageID", jms_identifier<&Descriptor::message_id>, Form::identifier},
    {"JMSCorrelationID", jms_identifier<&Descriptor::correlation_id>, Form::identifier, "jms.Cid"},
    {"JMSPriority", member<&Descriptor::priority>},
    {"JMSDeliveryMode", delivery_mode},
    {"JMSTimestamp", put_time, Form::plain, "jms.Tms"},
    {"JMSExpiration", never, Form::plain, "jms.Exp"},
    {"JMSRedelivered", is_redelivered},
    {"JMSXDeliveryCount", delivery_count},
    {"JMSXUserID", identity<&IdentityContext::user>, Form::padded},
    {"JMSXAppID", origin<&OriginContext::application_name>, Form::padded},
    {"JMSXGroupID", jms_identifier<&Descriptor::group, &GroupPosition::id>, Form::identifier,
     "jms.Gid"},
    {"JMSXGroupSeq", group<&GroupPosition::sequence_number>, Form::plain, "jms.Seq"},
    {"JMS_IBM_MsgType", member<&Descriptor::type>},
    {"JMS_IBM_Feedback", member<&Descriptor::feedback>},
    {"JMS_IBM_PutApplType", origin<&OriginContext::application_type>},
    {"JMS_IBM_PutDate", origin<&OriginContext::date>, Form::padded},
    {"JMS_IBM_PutTime", origin<&OriginContext::time>, Form::padded},
    {"JMS_IBM_Last_Msg_In_Group", is_last_in_group},
});

const KnownField* find_in(std::span<const KnownField> fields, std::string_view name) {
    const auto found = std::ranges::find(fields, name, &KnownField::name);
    return found == fields.end() ? nullptr : &*found;
}

Error unknown_descriptor_field(std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(descriptor_fields.size());
    for (const KnownField& field : descriptor_fields) {
        names.push_back(field.name);
    }
    return {fmt::format("the descriptor has no such field; the nearest is Root.MQMD.{}",
                        nearest_word(name.substr(name.rfind('.') + 1), names))};
}

}  // namespace

Result<Field> Field::named(std::string_view name) {
    for (const std::string_view prefix : {"Root.MQMD.", "JMS_IBM_MQMD_"}) {
        const KnownField* known = name.starts_with(prefix)
                                      ? find_in(descriptor_fields, name.substr(prefix.size()))
                                      : nullptr;
        if (known != nullptr) {
            return Field{name, known};
        }
    }
    if (name.starts_with("Root.")) {
        return tl::unexpected{unknown_descriptor_field(name)};
    }
    return Field{name, find_in(jms_fields, name)};
}

bool Field::needs_properties() const {
    return known_ == nullptr || !known_->property.empty();
}

Value Field::read(const Descriptor& descriptor, const PropertySet& properties) const {
    const PropertyValue* property =
        needs_properties() ? properties.find(known_ != nullptr ? known_->property : name())
                           : nullptr;
    Value value = property != nullptr ? widened(*property) : Value{};
    if (known_ == nullptr) {
        return value;
    }
    // Only the descriptor speaks for an `ID:`, or the indexes could not be trusted to find it.
    const bool is_overridden =
        property != nullptr && (known_->form != Form::identifier || !identifier_spelled_by(value));
    return is_overridden ? std::move(value) : known_->read(descriptor);
}

void Field::adapt(Value& literal) const {
    auto* text = std::get_if<std::string>(&literal);
    if (known_ == nullptr || text == nullptr) {
        return;
    }
    if (known_->form == Form::padded) {
        text->resize(unpadded(*text).size());
    } else if (const auto bytes = identifier_spelled_by(literal);
               bytes && known_->form == Form::identifier) {
        *text = spelled(*bytes);
    }
}

void Field::narrow(Selector::Identifiers& required, const Value& literal) const {
    const auto* raw = std::get_if<Bytes>(&literal);
    const std::optional<Bytes> bytes = raw != nullptr ? *raw : identifier_spelled_by(literal);
    if (known_ == nullptr || !bytes) {
        return;
    }
    if (known_->name == "MsgId" || known_->name == "JMSMessageID") {
        required.message_id = MessageId::from(*bytes);
    } else if (known_->name == "CorrelId" || known_->name == "JMSCorrelationID") {
        required.correlation_id = CorrelationId::from(*bytes);
    }
}

}  // namespace quoin::message::selector
