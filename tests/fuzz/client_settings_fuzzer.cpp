// uses: client
// Any bytes, as mqclient.ini or MQSERVER, give settings that can be used, or an error with a line.
#include <cstdint>

#include "base/invariant.hpp"
#include "client/configuration/client_settings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    if (const auto channel = client::parse_server_variable(bytes)) {
        invariant(!channel->name.empty() && !channel->addresses.empty(), "a channel is whole");
    }
    const auto settings = client::parse_client_settings(bytes);
    if (!settings) {
        invariant(settings.error().message.starts_with("line "), "a fault has a place");
        return 0;
    }
    invariant(!settings->reconnection.delays.empty(), "there is a delay to repeat");
    for (const client::ReconnectDelay& delay : settings->reconnection.delays) {
        invariant(std::uint64_t{delay.milliseconds} + delay.most_added <= INT32_MAX,
                  "a delay fits in an MQCBC");
    }
    invariant(!settings->connect_timeout || settings->connect_timeout->count() > 0,
              "the wait for an address is bounded");
    return 0;
}
