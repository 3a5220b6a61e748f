#include "tests/mqi/application.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

namespace quoin::mqi_test {
namespace {

/// What a verb reports. The completion code must agree with the reason.
struct Reported {
    MQLONG completion = -1;
    MQLONG reason = -1;

    [[nodiscard]] MQLONG checked() const {
        EXPECT_EQ(completion == MQCC_OK, reason == MQRC_NONE) << completion << ", " << reason;
        return reason;
    }
};

}  // namespace

MQOD object_named(std::string_view name) {
    MQOD object{MQOD_DEFAULT};
    object.Version = MQOD_VERSION_4;
    pad_into(object.ObjectName, name);
    return object;
}

MQMD new_descriptor() {
    MQMD descriptor{MQMD_DEFAULT};
    descriptor.Version = MQMD_VERSION_2;
    return descriptor;
}

MQCD channel_to(const Server& server, std::string_view channel) {
    MQCD definition{MQCD_CLIENT_CONN_DEFAULT};
    pad_into(definition.ChannelName, channel);
    pad_into(definition.ConnectionName, server.address());
    return definition;
}

std::string pattern(std::size_t size) {
    std::vector<std::uint32_t> words((size / 4) + 1);
    std::iota(words.begin(), words.end(), 0x01020304U);
    return {reinterpret_cast<const char*>(words.data()), size};
}

Application::Application(Binding binding, MQLONG options, const Server& server) {
    MQCD channel = channel_to(server);
    connect(server.name(), options, binding == Binding::tcp ? &channel : nullptr);
}

Application::Application(MQCD channel, MQLONG options) {
    connect("", options, &channel);
}

Application::~Application() {
    if (connection != MQHC_UNUSABLE_HCONN) {
        disconnect();
    }
}

void Application::connect(std::string name, MQLONG options, MQCD* channel) {
    MQCNO how{MQCNO_DEFAULT};
    how.Version = MQCNO_VERSION_2;
    how.Options = options | (channel != nullptr ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING);
    how.ClientConnPtr = channel;
    Reported codes;
    MQCONNX(name.data(), &how, &connection, &codes.completion, &codes.reason);
    EXPECT_EQ(codes.checked(), MQRC_NONE);
}

MQHOBJ Application::open(std::string_view queue, MQLONG options) {
    MQOD object = object_named(queue);
    MQHOBJ handle = 0;
    EXPECT_EQ(try_open(object, options, handle), MQRC_NONE) << queue;
    return handle;
}

MQLONG Application::try_open(MQOD& object, MQLONG options, MQHOBJ& handle) {
    Reported codes;
    MQOPEN(connection, &object, options, &handle, &codes.completion, &codes.reason);
    return codes.checked();
}

MQLONG Application::try_open(std::string_view queue, MQLONG options) {
    MQOD object = object_named(queue);
    MQHOBJ handle = 0;
    return try_open(object, options, handle);
}

MQLONG Application::close(MQHOBJ& handle, MQLONG options) {
    Reported codes;
    MQCLOSE(connection, &handle, options, &codes.completion, &codes.reason);
    return codes.checked();
}

MQLONG Application::put(MQHOBJ handle, std::string data, MQLONG options) {
    MQMD descriptor = new_descriptor();
    return put(handle, descriptor, std::move(data), options);
}

MQLONG Application::put(MQHOBJ handle, MQMD& descriptor, std::string data, MQLONG options) {
    MQPMO how{MQPMO_DEFAULT};
    how.Options = options;
    Reported codes;
    MQPUT(connection, handle, &descriptor, &how, static_cast<MQLONG>(data.size()), data.data(),
          &codes.completion, &codes.reason);
    return codes.checked();
}

Got Application::get(MQHOBJ handle, const Wanted& wanted) {
    Got got{.descriptor = wanted.descriptor, .options = {MQGMO_DEFAULT}};
    got.options.Version = MQGMO_VERSION_4;
    got.options.Options = wanted.options;
    got.options.WaitInterval = wanted.wait;
    got.data.resize(wanted.room);
    MQGET(connection, handle, &got.descriptor, &got.options, wanted.room, got.data.data(),
          &got.length, &got.completion, &got.reason);
    got.data.resize(std::clamp(got.length, 0, wanted.room));
    return got;
}

std::string Application::drain(MQHOBJ handle, MQLONG options) {
    std::string all;
    Got got;
    while ((got = get(handle, {options})).reason == MQRC_NONE) {
        all += (all.empty() ? "" : " ") + got.data;
    }
    EXPECT_EQ(got.reason, MQRC_NO_MSG_AVAILABLE);
    return all;
}

MQLONG Application::inquire(MQHOBJ handle, MQLONG selector) {
    MQLONG value = -1;
    Reported codes;
    MQINQ(connection, handle, 1, &selector, 1, &value, 0, nullptr, &codes.completion,
          &codes.reason);
    EXPECT_EQ(codes.checked(), MQRC_NONE);
    return value;
}

MQLONG Application::set(MQHOBJ handle, MQLONG selector, MQLONG value) {
    Reported codes;
    MQSET(connection, handle, 1, &selector, 1, &value, 0, nullptr, &codes.completion,
          &codes.reason);
    return codes.checked();
}

MQLONG Application::commit() {
    Reported codes;
    MQCMIT(connection, &codes.completion, &codes.reason);
    return codes.checked();
}

MQLONG Application::back_out() {
    Reported codes;
    MQBACK(connection, &codes.completion, &codes.reason);
    return codes.checked();
}

MQLONG Application::disconnect() {
    Reported codes;
    MQDISC(&connection, &codes.completion, &codes.reason);
    return codes.checked();
}

Scenario::Scenario() : queue(app.open(queue_name)) {}

std::string Scenario::define(const std::string& attributes, const std::string& kind) {
    static int count = 0;
    std::string name = "TEST." + std::to_string(++count);
    Server::shared().mqsc("DEFINE " + kind + "(" + name + ") " + attributes);
    return name;
}

}  // namespace quoin::mqi_test
