#include "cli/messaging/content.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "cli/terminal/output.hpp"
#include "convert/conversion.hpp"
#include "message/folders.hpp"
#include "message/rfh2.hpp"

namespace quoin::cli {
namespace {

using message::Representation;

struct TypeName {
    std::string_view name;
    MQLONG type;
};

constexpr std::array type_names{
    TypeName{"string", MQTYPE_STRING},  TypeName{"bool", MQTYPE_BOOLEAN},
    TypeName{"int", MQTYPE_INT32},      TypeName{"long", MQTYPE_INT64},
    TypeName{"double", MQTYPE_FLOAT64}, TypeName{"bytes", MQTYPE_BYTE_STRING},
};

Bytes rehead(const message::Reheaded& reheaded, MQMD& descriptor, std::string_view data) {
    reheaded.representation.apply_to(descriptor);
    return reheaded.applied_to(bytes_of(data));
}

Result<void> read_property(std::string_view typed, message::PropertySet& properties) {
    const std::size_t equals = typed.find('=');
    if (equals == std::string_view::npos) {
        return fail("it has no =");
    }
    const std::string_view head = typed.substr(0, equals);
    const std::string_view name = head.substr(0, head.find(':'));
    const std::string_view type_name = name == head ? "string" : head.substr(name.size() + 1);
    const std::string_view text = typed.substr(equals + 1);
    const auto* const type = std::ranges::find(type_names, type_name, &TypeName::name);
    if (type == type_names.end()) {
        return fail("the type must be string, bool, int, long, double or bytes");
    }
    if (!is_text(typed)) {
        return fail("it is not UTF-8");
    }
    if (!message::is_writable_name(message::full_name(name))) {
        return fail("a property cannot have that name");
    }
    if (properties.find(name) != nullptr) {
        return fail("that name is given twice");
    }
    auto value = message::value_from_text(type->type, text);
    if (!value) {
        return fail(fmt::format("the value is not of type {}", type_name));
    }
    properties.set(name, std::move(*value));
    return {};
}

}  // namespace

Content::Content(const Message& message)
    : first_(Representation::of(message.descriptor)), representation_(first_), body_(message.body) {
    if (message.descriptor.Offset > 0) {  // It only continues something, whatever its format says.
        return;
    }
    headed_data_ = message.body;
    while (representation_.format == message::lone_rfh2.format) {
        const auto header = message::read_header(representation_, bytes_of(body_));
        if (!header || !*header) {
            break;
        }
        body_.remove_prefix((*header)->size);
        representation_ = (*header)->next;
    }
}

message::PropertySet Content::properties() const {
    return message::read_properties(first_, bytes_of(headed_data_))
        .value_or(message::PropertySet{});
}

std::optional<std::string> Content::topic() const {
    const message::PropertySet all = properties();
    const message::PropertyValue* topic = all.find("MQTopicString");
    return topic == nullptr ? std::nullopt : std::optional{message::to_text(*topic)};
}

Outcome<void> Content::convert_to_utf8() {
    const convert::Form target{utf8_ccsid, MQENC_NATIVE};
    if (!convert::is_needed(representation_, bytes_of(body_), target)) {
        return {};
    }
    convert::Converted converted = convert::convert_message(
        representation_, SharedBytes::copy_of(bytes_of(body_)), target, INT32_MAX);
    converted_ = std::move(converted.data);
    body_ = text_of(converted_.view());
    representation_ = converted.representation;
    return converted.warning == Reason::none ? Outcome<void>{} : refuse(converted.warning);
}

Result<void> read_properties(std::span<const std::string> typed, message::PropertySet& properties) {
    for (const std::string& text : typed) {
        if (const auto read = read_property(text, properties); !read) {
            return fail(fmt::format("--property {}: {}", text, read.error().message));
        }
    }
    return {};
}

Outcome<Bytes> with_properties(const message::PropertySet& properties, MQMD& descriptor,
                               std::string_view data) {
    return message::add_properties(Representation::of(descriptor), bytes_of(data), properties)
        .map([&](const message::Reheaded& reheaded) { return rehead(reheaded, descriptor, data); });
}

Bytes without_properties(MQMD& descriptor, std::string_view data) {
    const Representation first = Representation::of(descriptor);
    const auto separated = message::remove_properties(first, bytes_of(data));
    const bool is_changed = separated && descriptor.Offset == 0;
    return rehead(is_changed ? separated->message : message::Reheaded{first}, descriptor, data);
}

}  // namespace quoin::cli
