// mqclient.ini, by which an administrator steers programs that were not written for it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "client/destination.hpp"

namespace quoin::client {

struct ClientSettings {
    /// ServerConnectionParms.
    std::optional<ClientChannel> channel;
    std::string table_directory;
    std::string table_file;
    ReconnectPolicy reconnection;
    TlsDefaults tls;
    std::optional<std::chrono::seconds> connect_timeout;
};

/// Reads the bytes of a file. An error starts with its line.
Result<ClientSettings> parse_client_settings(std::string_view bytes);

/// From the first of the usual places that has a file, or else the defaults. Refusal: 2539.
Outcome<ClientSettings> load_client_settings();

}  // namespace quoin::client
