// uses: client
// Any bytes give channels that can be tried, or an error that names a line or the binary format.
#include <cstdint>

#include "base/invariant.hpp"
#include "client/configuration/channel_order.hpp"
#include "client/configuration/channel_table.hpp"
#include "client/configuration/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    if (const auto path = client::table_path(bytes); path && bytes.starts_with("file:")) {
        invariant(path->native().size() < size, "a URL's path is part of it");
    }
    const auto table = client::parse_channel_table(bytes);
    if (!table) {
        const std::string& message = table.error().message;
        invariant(message.starts_with("line ") || message.starts_with("it is a binary table"),
                  "a fault has a place");
        invariant(message.size() < 500, "a fault does not repeat the file");
        return 0;
    }
    std::vector<client::ClientChannel> channels;
    for (const client::TableEntry& entry : *table) {
        invariant(!entry.channel.name.empty() && entry.channel.weight <= 99, "a channel is valid");
        for (const auto& [host, port] : entry.channel.addresses) {
            invariant(!host.empty() && host.find('\0') == std::string::npos &&
                          client::whole_number(port, UINT16_MAX).value_or(0) > 0,
                      "an address is valid");
        }
        channels.push_back(entry.channel);
    }
    invariant(client::order_of_trying(channels).size() == channels.size(), "each one is tried");
    return 0;
}
