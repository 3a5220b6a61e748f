#include "flow/message.hpp"

#include <utility>

#include "message/rfh2.hpp"

namespace quoin::flow {
namespace {

using message::Representation;

/// Moves the properties and other headers from the front of `data` into the message.
void take_headers(Message& message, std::string& data) {
    const Representation first = Representation::of(message.descriptor);
    auto properties = message::read_properties(first, bytes_of(data));
    const auto separated = message::remove_properties(first, bytes_of(data));
    if (!properties || !separated || !message::find_payload(first, bytes_of(data))) {
        return;
    }
    const message::Reheaded& rest = separated->message;
    data.replace(0, rest.rest_offset, text_of(rest.front));
    const message::Payload payload = message::find_payload(rest.representation, bytes_of(data))
                                         .value_or(message::Payload{0, rest.representation});
    message.properties = std::move(*properties);
    message.first_header = rest.representation;
    message.headers = data.substr(0, payload.offset);
    data.erase(0, payload.offset);
    payload.representation.apply_to(message.descriptor);
}

/// Makes the last of the headers describe the body as it is now.
void describe_body(std::string& headers, Representation own, const Representation& body) {
    for (MutableByteView rest = std::as_writable_bytes(std::span{headers});;) {
        const auto header = message::read_header(own, rest);
        if (!header || !*header) {
            return;
        }
        if ((*header)->size == rest.size()) {
            if ((*header)->next != body) {
                message::describe_next(rest, (*header)->next_offset, own.encoding, body);
            }
            return;
        }
        rest = rest.subspan((*header)->size);
        own = (*header)->next;
    }
}

}  // namespace

Message Message::unpack(kit::Message whole) {
    Message message{whole.descriptor};
    if (message::is_header(Representation::of(whole.descriptor).format) && !message.is_fragment()) {
        take_headers(message, whole.body);
    }
    const MQMD& descriptor = message.descriptor;
    message.body =
        message.is_text()
            ? Body::of_text(std::move(whole.body), {descriptor.CodedCharSetId, descriptor.Encoding})
            : Body::of_bytes(std::move(whole.body));
    return message;
}

kit::Message Message::pack() const {
    Representation first = Representation::of(descriptor);
    std::string data = headers;
    if (!data.empty()) {
        describe_body(data, first_header, first);
        first = first_header;
    }
    if (!properties.empty()) {
        const auto added = message::add_properties(first, bytes_of(data), properties);
        const message::Reheaded all = added ? *added : message::prepend_rfh2(first, properties);
        data.replace(0, all.rest_offset, text_of(all.front));
        first = all.representation;
    }
    data += body.bytes();
    kit::Message whole{std::move(data), descriptor};
    first.apply_to(whole.descriptor);
    return whole;
}

bool Message::is_text() const {
    return Representation::of(descriptor).format == message::Format{MQFMT_STRING};
}

void Message::replace_body(Body other) {
    body = std::move(other);
    const bool stays_bytes = Representation::of(descriptor).format.empty();
    Representation{message::Format{stays_bytes ? MQFMT_NONE : MQFMT_STRING}, utf8_ccsid,
                   descriptor.Encoding}
        .apply_to(descriptor);
    // It is no longer a JMS map, stream or object, nor empty.
    if (properties.find("mcd.Msd") != nullptr) {
        properties.set("mcd.Msd", std::string{stays_bytes ? "jms_bytes" : "jms_text"});
    }
}

}  // namespace quoin::flow
