#include "flow/flow_reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <absl/strings/ascii.h>

#include "document/quantities.hpp"
#include "flow/builder.hpp"

namespace quoin::flow {
namespace {

constexpr std::array<std::string_view, 9> keys_of_a_flow{
    "name",      "from",       "steps",      "errors",       "on_error",
    "instances", "namespaces", "size_limit", "backout_limit"};

bool fits_a_flow_name(char letter) {
    return absl::ascii_isalnum(static_cast<unsigned char>(letter)) || letter == '.' ||
           letter == '_' || letter == '-';
}

std::string read_flow_name(const Yaml* given, const std::string& path) {
    constexpr std::size_t longest = 100;
    if (given == nullptr) {
        std::string name = std::filesystem::path{path}.stem();
        std::ranges::replace_if(name, std::not_fn(fits_a_flow_name), '_');
        return name;
    }
    const std::string& name = given->text();
    if (name.empty() || name.size() > longest || !std::ranges::all_of(name, fits_a_flow_name)) {
        given->reject("a flow's name has up to 100 letters, digits and . _ -");
    }
    return name;
}

void read_limits(const Fields& fields, Flow& flow) {
    if (const Yaml* count = fields.find("instances")) {
        flow.instances = static_cast<std::size_t>(count->number(1, Flow::most_instances));
    }
    if (const Yaml* count = fields.find("backout_limit")) {
        // A BackoutCount goes no higher than 255.
        flow.backout_limit = static_cast<int>(count->number(1, 250));
    }
    if (const Yaml* size = fields.find("size_limit")) {
        flow.size_limit = size->size();
        if (flow.size_limit == 0 || flow.size_limit > Flow::largest_size_limit) {
            size->reject("size_limit is from 1 B to " +
                         document::size_text(Flow::largest_size_limit));
        }
    }
}

document::Namespaces read_namespaces(const Yaml* map) {
    document::Namespaces namespaces;
    if (map != nullptr) {
        map->require_map();
        for (std::size_t index = 0; index < map->keys.size(); ++index) {
            namespaces[map->keys[index].text()] = map->items[index].text();
        }
    }
    return namespaces;
}

void read_subscription(const Fields& from, Flow& flow) {
    const Yaml* topic = from.find("topic");
    const Yaml* name = from.find("subscription");
    if (topic == nullptr && name != nullptr) {
        name->reject("a subscription needs a topic");
    }
    if (topic != nullptr && topic->text().empty()) {
        topic->reject("the topic is empty");
    }
    if (topic != nullptr) {
        flow.subscription = {name != nullptr ? name->text() : flow.name, topic->text()};
    }
}

void read_origin(const Yaml& value, const Builder& builder) {
    if (value.is_scalar()) {
        value.reject("say what that is, as in `from: {queue: " + value.text() + "}`");
    }
    const Fields from{value, {"queue", "topic", "subscription", "http", "soap"}};
    Flow& flow = builder.flow();
    read_subscription(from, flow);
    if (flow.subscription && from.find("queue") == nullptr) {
        value.reject("a topic needs a queue, on which its publications wait for the flow");
    }
    const std::size_t kind = from.one_of({"queue", "http", "soap"});
    if (kind == 0) {
        flow.input_queue = read_queue_name(from.require("queue"));
        builder.use_queue({QueueUse::Role::input, flow.input_queue}, from.require("queue"));
    } else if (kind == 1) {
        flow.entrance = read_entrance(from.require("http"), WebEntrance::Protocol::http, builder);
    } else {
        flow.entrance = read_entrance(from.require("soap"), WebEntrance::Protocol::soap, builder);
    }
}

void read_error_queue(const Fields& fields, const Builder& builder) {
    Flow& flow = builder.flow();
    if (const Yaml* name = fields.find("errors")) {
        flow.error_queue = read_queue_name(*name);
        builder.use_queue({QueueUse::Role::errors, flow.error_queue}, *name);
    } else if (!flow.input_queue.empty() || !flow.junctions.empty()) {
        fields.map().reject(
            "the flow needs `errors: QUEUE`, for the messages that it cannot handle");
    }
}

}  // namespace

std::span<const std::string_view> flow_keys() {
    return keys_of_a_flow;
}

Flow read_flow(const Fields& fields, const std::string& path,
               std::vector<document::Mistake>& mistakes) {
    const auto attempt = [&](const auto& part) {
        try {
            part();
        } catch (const document::Mistake& mistake) {
            mistakes.push_back(mistake);
        }
    };
    Flow flow;
    Scope scope;
    const std::string folder = std::filesystem::path{path}.parent_path();
    Builder builder{flow, scope, folder, mistakes};

    attempt([&] { scope.flow_name = flow.name = read_flow_name(fields.find("name"), path); });
    attempt([&] { scope.namespaces = read_namespaces(fields.find("namespaces")); });
    attempt([&] { read_limits(fields, flow); });
    attempt([&] { read_origin(fields.require("from"), builder); });
    scope.entrance = flow.entrance ? &*flow.entrance : nullptr;
    scope.reads_queue = !flow.input_queue.empty();
    attempt([&] {
        const Yaml& steps = fields.require("steps");
        const std::size_t known = mistakes.size();
        flow.first = builder.read_steps(steps, nullptr);
        if (!builder.has_outlet() && mistakes.size() == known) {
            steps.reject(
                "no step sends the message anywhere: add put, publish, reply, log or discard");
        }
    });
    if (const Yaml* steps = fields.find("on_error")) {
        scope.is_on_error = true;
        flow.on_error = builder.read_side_steps(*steps);
    }
    attempt([&] { read_error_queue(fields, builder); });
    return flow;
}

}  // namespace quoin::flow
