#include "flow/trial_report.hpp"

#include <fmt/core.h>

#include "base/escaping.hpp"
#include "flow/descriptor_field.hpp"

namespace quoin::flow {
namespace {

using document::Json;

Json action(std::string name, std::string destination) {
    Json object = Json::object();
    object.add("action", Json::string(std::move(name)));
    object.add("to", Json::string(std::move(destination)));
    return object;
}

void add_bytes(std::string_view bytes, Json& object) {
    if (is_text(bytes)) {
        object.add("body", Json::string(std::string{bytes}));
    } else {
        object.add("body_hex", Json::string(to_hex(bytes_of(bytes))));
    }
}

Json with_web_parts(Json object, const std::vector<http::Field>& headers, std::string_view body) {
    Json& all = object.add("headers", Json::object());
    for (const auto& [name, value] : headers) {
        all.add(name, Json::string(value));
    }
    add_bytes(body, object);
    return object;
}

/// Appends the actions of each effect.
struct ActionLister {
    const Message& input;
    std::vector<Json>& actions;

    void add(Json object, const Message& message) const {
        Json& changes = object.add("descriptor", Json::object());
        for (const DescriptorField& field : message::mqmd_fields()) {
            if (field_text(field, message.descriptor) != field_text(field, input.descriptor)) {
                changes.add(std::string{field.name},
                            Json::string(field_text(field, message.descriptor)));
            }
        }
        Json& properties = object.add("properties", Json::object());
        for (const message::Property& each : message.properties) {
            properties.add(std::string{message::short_name(each.name)},
                           Json::string(message::to_text(each.value)));
        }
        add_bytes(message.body.bytes(), object);
        actions.push_back(std::move(object));
    }

    void add(std::string name, const Put& put) const {
        add(action(std::move(name),
                   put.queue_manager.empty() ? put.queue : put.queue + " at " + put.queue_manager),
            put.message);
    }

    void operator()(const Put& put) const {
        add(put.choice == Put::Choice::reply ? "reply" : "put", put);
    }
    void operator()(const Publication& each) const {
        add(action("publish", each.topic), each.message);
    }
    /// The response shows it.
    void operator()(const Answer& /*answer*/) const {}

    void operator()(const LogEntry& entry) const {
        add_bytes(entry.text ? std::string_view{*entry.text} : entry.message.body.bytes(),
                  actions.emplace_back(action("log", entry.target->title())));
    }

    void operator()(const Pause& pause) const {
        for (const Leg& leg : pause.legs) {
            add("request", leg.request);
        }
    }
};

std::string action_in_words(const Json& object) {
    std::string text =
        fmt::format("==> {} to {}\n", object.find("action")->text, object.find("to")->text);
    for (const auto& [key, label] : {std::pair{"descriptor", "descriptor"},
                                     {"properties", "property"},
                                     {"headers", "header"}}) {
        const Json* values = object.find(key);
        for (std::size_t index = 0; values != nullptr && index < values->items.size(); ++index) {
            text += fmt::format("    {} {} = {}\n", label, values->names[index],
                                values->items[index].text);
        }
    }
    const Json* body = object.find("body");
    text += body != nullptr ? body->text : "in hexadecimal: " + object.find("body_hex")->text;
    return text.ends_with('\n') ? text : text + '\n';
}

}  // namespace

Json report_on(const Trial& trial, const Flow& flow, const Message& input) {
    Json report = Json::object();
    std::vector<Json>& actions = report.add("actions", Json::array()).items;
    for (const WebRequest& call : trial.calls) {
        actions.push_back(
            with_web_parts(action("call", call.method + ' ' + call.url), call.headers, call.body));
    }
    for (const Effect& effect : trial.effects) {
        std::visit(ActionLister{input, actions}, effect);
    }
    if (const std::optional<http::Response>& response = trial.response) {
        actions.push_back(with_web_parts(
            action("respond",
                   fmt::format("the caller, with status {}", static_cast<int>(response->status))),
            response->headers, text_of(response->body.view())));
        actions.back().add("status",
                           *Json::number(std::to_string(static_cast<int>(response->status))));
    }
    Json& failure = report.add("failure", trial.failure ? Json::object() : Json{});
    if (trial.failure) {
        failure.add("step", Json::string(trial.failure->step));
        failure.add("cause", Json::string(trial.failure->what()));
        failure.add("queue", Json::string(flow.error_queue));
    }
    return report;
}

std::string in_words(const Json& report) {
    std::string text;
    for (const Json& each : report.find("actions")->items) {
        text += action_in_words(each);
    }
    if (const Json& failure = *report.find("failure"); failure.kind != Json::Kind::null) {
        const std::string& step = failure.find("step")->text;
        const std::string& queue = failure.find("queue")->text;
        text += fmt::format("==> failed{}{}{}{}\n{}\n", step.empty() ? "" : " in ", step,
                            queue.empty() ? "" : ", for ", queue, failure.find("cause")->text);
    }
    return text.empty() ? "==> discarded\n" : text;
}

}  // namespace quoin::flow
