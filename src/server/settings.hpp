// What crtmqm was told about how the queue manager is to start. It is kept in the file `settings`,
// as lines of `name = value`, which an administrator may edit.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "server/log_format.hpp"

namespace quoin::server {

struct Settings {
    /// The TCP port on which to listen.
    std::optional<std::uint16_t> port;
    /// The listener that takes the place of a port, and without which it does not start.
    std::optional<std::string> listener;
    /// A script, or a folder of scripts, to apply at every start.
    std::optional<std::filesystem::path> mqsc;

    // Only an administrator writes these.

    /// The port for the REST API, metrics and probes. With 0 there is none.
    std::optional<std::uint16_t> http_port;
    /// The address on which that port is opened.
    std::optional<std::string> http_address;
    LogFormat log_format = LogFormat::text;
    std::optional<std::size_t> io_threads;
};

Result<Settings> parse_settings(std::string_view text);

/// A folder without the file has no settings.
Result<Settings> read_settings(const std::filesystem::path& folder);
Result<void> write_settings(const std::filesystem::path& folder, const Settings& settings);

}  // namespace quoin::server
