#include "rest/console/verbs.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/connection.hpp"
#include "engine/topics/requests.hpp"
#include "rest/console/decoding.hpp"
#include "rest/console/descriptor_fields.hpp"

namespace quoin::rest {
namespace {

using engine::Connection;
using engine::HandleId;
using http::Json;
using VerbDone = Callback<Outcome<VerbResult>>;

constexpr std::int32_t longest_wait = 30'000;
constexpr std::int32_t longest_buffer = 1024 * 1024;
/// More than any one attribute has.
constexpr std::int32_t room_for_characters = 16 * 1024;

/// A completion that turns a verb's own answer into a result.
template <typename Describe>
auto described(VerbDone done, Describe describe) {
    return [done = std::move(done), describe](const auto& outcome) mutable {
        done(outcome.map(describe));
    };
}

Json number_of(HandleId handle) {
    return Json::number(static_cast<std::int32_t>(handle));
}

Json::Members names_resolved(const engine::ResolvedName& resolved) {
    return {{"ResolvedQName", Json::string(resolved.queue.view())},
            {"ResolvedQMgrName", Json::string(resolved.queue_manager.view())},
            {"ResObjectString", Json::string(resolved.topic_string)}};
}

HandleId take_handle(Fields& fields) {
    HandleId handle{};
    fields.take("Hobj", handle);
    return handle;
}

engine::ObjectReference take_object(Fields& fields) {
    engine::ObjectReference object;
    fields.take("ObjectType", object.type);
    fields.take("ObjectName", object.name);
    fields.take("ObjectQMgrName", object.queue_manager);
    fields.take("DynamicQName", object.dynamic_name);
    fields.take("AlternateUserId", object.alternate_user);
    fields.take("ObjectString", object.topic_string);
    fields.take("SelectionString", object.selection);
    return object;
}

engine::PutRequest take_put(Fields& fields) {
    engine::PutRequest request;
    for_each_field(request.descriptor,
                   [&](const char* name, auto& field) { fields.take(name, field); });
    fields.take("Options", request.options.bits);
    fields.take("Context", request.context);
    std::string text;
    fields.take("Buffer", text);
    request.body = SharedBytes::copy_of(bytes_of(text));
    return request;
}

VerbResult result_of_put(const engine::Accepted& accepted) {
    return {{{"MQMD", decoded(accepted.descriptor)},
             {"MQPMO", Json::object(names_resolved(accepted.resolved))}},
            accepted.warning};
}

VerbCall prepare_open(Fields& fields) {
    engine::OpenOptions options;
    fields.take("Options", options.bits);
    return [object = take_object(fields), options](Connection& connection, VerbDone done) {
        connection.open(
            object, options,
            described(std::move(done), [name = object.name](const engine::Opened& opened) {
                Json::Members names = names_resolved(opened.resolved);
                names.emplace(names.begin(), "ObjectName",
                              Json::string(opened.dynamic_queue.value_or(name).view()));
                return VerbResult{
                    {{"Hobj", number_of(opened.handle)}, {"MQOD", Json::object(names)}}};
            }));
    };
}

VerbCall prepare_close(Fields& fields) {
    engine::CloseOptions options;
    fields.take("Options", options.bits);
    return [handle = take_handle(fields), options](Connection& connection, VerbDone done) {
        connection.close(handle, options,
                         described(std::move(done), [](const engine::Closed& closed) {
                             return VerbResult{.warning = closed.warning};
                         }));
    };
}

VerbCall prepare_put(Fields& fields) {
    return [handle = take_handle(fields), request = take_put(fields)](Connection& connection,
                                                                      VerbDone done) {
        connection.put(handle, request, described(std::move(done), result_of_put));
    };
}

VerbCall prepare_put_one(Fields& fields) {
    return [object = take_object(fields), request = take_put(fields)](Connection& connection,
                                                                      VerbDone done) {
        connection.put_one(object, request, described(std::move(done), result_of_put));
    };
}

VerbCall prepare_get(Fields& fields) {
    engine::GetRequest request{.options_version = MQGMO_VERSION_3};
    std::int32_t room = longest_buffer;
    fields.take("Options", request.options.bits);
    fields.take("WaitInterval", request.wait_interval);
    fields.take("MatchOptions", request.match.options.bits);
    fields.take("MsgId", request.match.message_id);
    fields.take("CorrelId", request.match.correlation_id);
    fields.take("GroupId", request.match.group_id);
    fields.take("CodedCharSetId", request.ccsid);
    fields.take("BufferLength", room);
    fields.require(room >= 0 && room <= longest_buffer,
                   fmt::format("BufferLength is from 0 to {}.", longest_buffer));
    fields.require(request.wait_interval >= 0 && request.wait_interval <= longest_wait,
                   fmt::format("WaitInterval is from 0 to {}.", longest_wait));
    request.buffer_length = static_cast<std::uint32_t>(room);
    return [handle = take_handle(fields), request](Connection& connection, VerbDone done) {
        connection.get(handle, request,
                       described(std::move(done), [](const engine::Delivery& delivery) {
                           const Detail detail{.text_bytes = longest_buffer,
                                               .hexadecimal_bytes = 4096,
                                               .has_properties = true};
                           return VerbResult{{{"DataLength", Json::number(delivery.length)},
                                              {"message", decoded(delivery, detail)}},
                                             delivery.warning};
                       }));
    };
}

VerbCall prepare_inquire(Fields& fields) {
    engine::InquireRequest request{
        .selectors = {0}, .integer_count = 1, .character_length = room_for_characters};
    fields.take("Selector", request.selectors.front());
    return [handle = take_handle(fields), request](Connection& connection, VerbDone done) {
        connection.inquire(
            handle, request, described(std::move(done), [](const engine::Inquired& inquired) {
                const auto& [integers, characters] = inquired.values;
                return VerbResult{
                    {integers.empty() ? std::pair{"CharAttrs", Json::string(unpadded(characters))}
                                      : std::pair{"IntAttrs", Json::number(integers.front())}},
                    inquired.warning};
            }));
    };
}

VerbCall prepare_set(Fields& fields) {
    engine::SetRequest request{.selectors = {0}, .values = {.integers = {0}}};
    fields.take("Selector", request.selectors.front());
    fields.take("IntAttrs", request.values.integers.front());
    fields.take("CharAttrs", request.values.characters);
    fields.require(request.values.characters.size() <= MQ_TRIGGER_DATA_LENGTH,
                   fmt::format("CharAttrs takes at most {} bytes.", MQ_TRIGGER_DATA_LENGTH));
    request.values.characters.resize(MQ_TRIGGER_DATA_LENGTH, ' ');
    return [handle = take_handle(fields), request](Connection& connection, VerbDone done) {
        connection.set(handle, request, described(std::move(done), [] { return VerbResult{}; }));
    };
}

VerbCall prepare_subscribe(Fields& fields) {
    engine::SubscribeRequest request{.destination = take_handle(fields)};
    fields.take("Options", request.descriptor.options.bits);
    fields.take("ObjectName", request.descriptor.object_name);
    fields.take("ObjectString", request.descriptor.topic_string);
    fields.take("SubName", request.descriptor.name);
    fields.take("SelectionString", request.descriptor.selection);
    return [request](Connection& connection, VerbDone done) {
        connection.subscribe(
            request,
            described(std::move(done), [own = request.destination](const engine::Subscribed& made) {
                const Json::Members descriptor{
                    {"ResObjectString", Json::string(made.full_topic_string)},
                    {"SubCorrelId", Json::string(to_hex(made.descriptor.correlation_id.bytes))}};
                return VerbResult{
                    {{"Hobj", number_of(made.destination ? made.destination->handle : own)},
                     {"Hsub", number_of(made.subscription)},
                     {"MQSD", Json::object(descriptor)}}};
            }));
    };
}

template <void (Connection::*verb)(engine::Completion<void>)>
VerbCall prepare_bare(Fields& /*fields*/) {
    return [](Connection& connection, VerbDone done) {
        (connection.*verb)(described(std::move(done), [] { return VerbResult{}; }));
    };
}

struct KnownVerb {
    std::string_view name;
    VerbCall (*prepare)(Fields&);
};

constexpr KnownVerb known_verbs[] = {
    {"MQOPEN", prepare_open},
    {"MQCLOSE", prepare_close},
    {"MQPUT", prepare_put},
    {"MQPUT1", prepare_put_one},
    {"MQGET", prepare_get},
    {"MQINQ", prepare_inquire},
    {"MQSET", prepare_set},
    {"MQSUB", prepare_subscribe},
    {"MQCMIT", prepare_bare<&Connection::commit>},
    {"MQBACK", prepare_bare<&Connection::back_out>},
    {"MQDISC", prepare_bare<&Connection::disconnect>},
};

}  // namespace

Checked<VerbCall> prepare_verb(std::string_view verb, Fields fields) {
    const KnownVerb* const known = std::ranges::find(known_verbs, verb, &KnownVerb::name);
    if (known == std::end(known_verbs)) {
        return bad_request(fmt::format("The exerciser has no verb '{}'.", verb));
    }
    VerbCall call = known->prepare(fields);
    return fields.verdict().map([&] { return std::move(call); });
}

}  // namespace quoin::rest
