#include "rest/console/decoding.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/escaping.hpp"
#include "convert/transcoder.hpp"
#include "message/rfh2.hpp"
#include "message/transmission.hpp"
#include "rest/console/descriptor_fields.hpp"
#include "rest/messaging/headers.hpp"

namespace quoin::rest {
namespace {

using http::Json;
using message::Representation;

constexpr std::size_t most_headers_shown = 32;
constexpr std::size_t most_properties_shown = 1000;

Json decoded_field(const auto& field) {
    if constexpr (requires { field.view(); }) {
        return Json::string(field.view());
    } else if constexpr (requires { field.bytes; }) {
        return Json::string(to_hex(field.bytes));
    } else {
        return Json::number(static_cast<std::int32_t>(field));
    }
}

Json name_in(ByteView header, std::size_t offset, std::size_t size = MQ_Q_NAME_LENGTH) {
    return Json::string(unpadded(message::header_text(header, offset, size)));
}

Json::Members dead_letter_fields(ByteView header, std::int32_t encoding) {
    const auto number = [&](std::size_t offset) {
        return Json::number(
            static_cast<std::int32_t>(message::integer_at(header, offset, encoding)));
    };
    return {{"Reason", number(offsetof(MQDLH, Reason))},
            {"DestQName", name_in(header, offsetof(MQDLH, DestQName))},
            {"DestQMgrName", name_in(header, offsetof(MQDLH, DestQMgrName))},
            {"PutApplType", number(offsetof(MQDLH, PutApplType))},
            {"PutApplName", name_in(header, offsetof(MQDLH, PutApplName), MQ_PUT_APPL_NAME_LENGTH)},
            {"PutDate", name_in(header, offsetof(MQDLH, PutDate), MQ_PUT_DATE_LENGTH)},
            {"PutTime", name_in(header, offsetof(MQDLH, PutTime), MQ_PUT_TIME_LENGTH)}};
}

Json::Members transmission_fields(const SharedBytes& rest, std::int32_t encoding) {
    Json::Members fields{{"RemoteQName", name_in(rest.view(), offsetof(MQXQH, RemoteQName))},
                         {"RemoteQMgrName", name_in(rest.view(), offsetof(MQXQH, RemoteQMgrName))}};
    if (const auto transmission = message::read_transmission(rest, encoding)) {
        fields.emplace_back("MsgDesc", decoded(transmission->descriptor));
    }
    return fields;
}

Json decoded_header(const Representation& own, const message::Header& header,
                    const SharedBytes& rest) {
    Json::Members fields;
    if (own.format == message::Format{MQFMT_DEAD_LETTER_HEADER}) {
        fields = dead_letter_fields(rest.view(), own.encoding);
    } else if (own.format == message::Format{MQFMT_XMIT_Q_HEADER}) {
        fields = transmission_fields(rest, own.encoding);
    }
    fields.insert(fields.end(), {{"Encoding", Json::number(header.next.encoding)},
                                 {"CodedCharSetId", Json::number(header.next.ccsid)},
                                 {"Format", Json::string(header.next.format.view())}});
    return Json::object({{"format", Json::string(own.format.view())},
                         {"length", Json::number(static_cast<std::int64_t>(header.size))},
                         {"fields", Json::object(fields)}});
}

Json decoded_properties(const engine::Delivery& delivery, std::string& fault) {
    constexpr std::array<std::string_view, 10> types{"null",   "boolean", "bytes", "byte",
                                                     "short",  "integer", "long",  "float",
                                                     "double", "string"};
    const auto properties = message::read_properties(delivery.descriptor, delivery.data.view());
    if (!properties) {
        fault = "The properties cannot be read: " + properties.error().explanation;
        return Json::array({});
    }
    std::vector<Json> items;
    for (const message::Property& property : *properties) {
        if (items.size() == most_properties_shown) {
            fault = fmt::format("Only the first {} properties are shown", most_properties_shown);
            break;
        }
        items.push_back(Json::object({{"name", Json::string(message::short_name(property.name))},
                                      {"type", Json::string(types.at(property.value.index()))},
                                      {"value", Json::string(message::to_text(property.value))}}));
    }
    return Json::array(items);
}

/// A cut may fall within a character, so up to three more bytes may have to go.
std::optional<std::string> as_utf8(ByteView bytes, const convert::Form& form, bool is_cut) {
    for (std::size_t dropped = 0; dropped <= std::min<std::size_t>(is_cut ? 3 : 0, bytes.size());
         ++dropped) {
        const ByteView part = bytes.first(bytes.size() - dropped);
        auto transcoder = convert::Transcoder::open(form, {utf8, MQENC_NATIVE});
        if (Bytes text; transcoder && transcoder->append(part, text, SIZE_MAX)) {
            return std::string{quoin::text_of(text)};
        }
    }
    return std::nullopt;
}

/// Many programs put text and name no format.
std::optional<std::string> text_in(ByteView bytes, bool is_cut, const Representation& own,
                                   const Detail& detail) {
    if (detail.ccsid || own.format == message::Format{MQFMT_STRING}) {
        return as_utf8(bytes, {detail.ccsid.value_or(own.ccsid), own.encoding}, is_cut);
    }
    const std::optional<std::string> guess = as_utf8(bytes, {own.ccsid, own.encoding}, is_cut);
    return guess && escaped(*guess) == *guess ? guess : std::nullopt;
}

Json decoded_body(ByteView bytes, std::size_t length, const Representation& own,
                  const Detail& detail) {
    const auto start = [&](std::size_t most) { return bytes.first(std::min(most, bytes.size())); };
    const bool is_cut = start(detail.text_bytes).size() < length;
    const std::optional<std::string> text = text_in(start(detail.text_bytes), is_cut, own, detail);
    return Json::object({{"format", Json::string(own.format.view())},
                         {"ccsid", Json::number(detail.ccsid.value_or(own.ccsid))},
                         {"length", Json::number(static_cast<std::int64_t>(length))},
                         {"text", text ? Json::string(*text) : Json::null()},
                         {"isTextCut", Json::boolean(is_cut)},
                         {"hex", Json::string(to_hex(start(detail.hexadecimal_bytes)))}});
}

}  // namespace

Json decoded(const message::Descriptor& descriptor) {
    Json::Members members;
    for_each_field(descriptor, [&](const char* name, const auto& field) {
        members.emplace_back(name, decoded_field(field));
    });
    return Json::object(members);
}

Json decoded(const engine::Delivery& delivery, const Detail& detail) {
    std::string fault;
    const Json properties =
        detail.has_properties ? decoded_properties(delivery, fault) : Json::array({});
    Representation own = Representation::of(delivery.descriptor);
    SharedBytes rest = delivery.data;
    std::vector<Json> headers;
    // A later segment only continues the data, whatever its format says.
    while (delivery.descriptor.group.offset == 0 && headers.size() < most_headers_shown) {
        const auto header = message::read_header(own, rest.view());
        if (!header) {
            fault = fmt::format("The {} header {}", own.format.view(), header.error().message);
        }
        if (!header || !*header) {
            break;
        }
        headers.push_back(decoded_header(own, **header, rest));
        own = (*header)->next;
        rest = rest.slice((*header)->size, rest.size() - (*header)->size);
    }
    const std::size_t length = delivery.length - (delivery.data.size() - rest.size());
    return Json::object({{"token", Json::string(to_hex(delivery.token.bytes))},
                         {"length", Json::number(delivery.length)},
                         {"descriptor", decoded(delivery.descriptor)},
                         {"headers", Json::array(headers)},
                         {"properties", properties},
                         {"body", decoded_body(rest.view(), length, own, detail)},
                         {"fault", Json::string(fault)}});
}

}  // namespace quoin::rest
