// The only file that includes nlohmann/json, which is slow to compile.
#include "cli/messaging/json.hpp"

#include <cmath>
#include <type_traits>

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "cli/terminal/output.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::cli {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const MQMD& descriptor) {
    Json fields;
    for (const message::MqmdField& field : message::mqmd_fields()) {
        Json& value = fields[std::string{field.name}];
        if (field.kind == message::MqmdField::Kind::number) {
            value = field.number_in(descriptor);
        } else if (field.kind == message::MqmdField::Kind::bytes) {
            value = to_hex(bytes_of(field.bytes_in(descriptor)));
        } else {
            value = unpadded(field.bytes_in(descriptor));
        }
    }
    return fields;
}

Json json_of(const message::PropertyValue& value) {
    const auto convert = [&]<typename Value>(const Value& held) -> Json {
        if constexpr (std::is_same_v<Value, std::monostate>) {
            return nullptr;
        } else if constexpr (std::is_same_v<Value, Bytes>) {
            return Json::object({{"hex", to_hex(held)}});
        } else if constexpr (std::is_floating_point_v<Value>) {
            // JSON has no number for these, and the library would write null.
            return std::isfinite(held) ? Json(held) : Json(message::to_text(value));
        } else {
            return held;
        }
    };
    return std::visit(convert, value);
}

}  // namespace

std::string json_line(const Message& message, const Content& content, bool is_raw) {
    Json line;
    line["descriptor"] = json_of(message.descriptor);
    Json properties = Json::object();
    for (const message::Property& property : content.properties()) {
        properties.emplace(std::string{message::short_name(property.name)},
                           json_of(property.value));
    }
    line["properties"] = std::move(properties);
    const std::string_view body = is_raw ? message.body : content.body();
    if (!is_raw) {  // Otherwise the descriptor tells.
        line["format"] = content.representation().format.view();
        line["ccsid"] = content.representation().ccsid;
    }
    line["length"] = body.size();
    if (is_text(body)) {
        line["text"] = body;
    } else {
        line["base64"] = absl::Base64Escape({body.data(), body.size()});
    }
    // The body is UTF-8 by now, but a descriptor's text fields need not be.
    return line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace quoin::cli
