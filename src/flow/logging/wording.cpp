#include "flow/logging/wording.hpp"

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "flow/failure.hpp"
#include "http/json.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::flow {
namespace {

/// Without the texts that are blank and the identifiers that are all zeros.
http::Json logged_descriptor(const MQMD& descriptor) {
    using Kind = message::MqmdField::Kind;
    http::Json::Members members;
    for (const message::MqmdField& field : message::mqmd_fields()) {
        const std::string_view bytes = field.bytes_in(descriptor);
        if (field.kind == Kind::number) {
            members.emplace_back(field.name, http::Json::number(field.number_in(descriptor)));
        } else if (field.kind == Kind::bytes) {
            if (bytes.find_first_not_of('\0') != std::string_view::npos) {
                members.emplace_back(field.name, http::Json::string(to_hex(bytes_of(bytes))));
            }
        } else if (!unpadded(bytes).empty()) {
            members.emplace_back(field.name, http::Json::string(unpadded(bytes)));
        }
    }
    return http::Json::object(members);
}

http::Json logged_properties(const message::PropertySet& properties) {
    http::Json::Members members;
    for (const message::Property& property : properties) {
        members.emplace_back(message::short_name(property.name),
                             http::Json::string(message::to_text(property.value)));
    }
    return http::Json::object(members);
}

std::string_view logged_body(const Message& message) {
    if (!message.is_text()) {
        return message.body.bytes();
    }
    try {
        return message.body.text();
    } catch (const Failure&) {
        // A broken message is the one that most needs to be logged.
        return message.body.bytes();
    }
}

}  // namespace

Wording Wording::of(const LogEntry& entry) {
    if (entry.text) {
        return {*entry.text, {}};
    }
    const Message& message = entry.message;
    const http::Json heading =
        http::Json::object({{"descriptor", logged_descriptor(message.descriptor)},
                            {"properties", logged_properties(message.properties)}});
    return {heading.text(), logged_body(message)};
}

}  // namespace quoin::flow
