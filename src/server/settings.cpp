#include "server/settings.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "base/names.hpp"
#include "base/text_decoder.hpp"
#include "net/address.hpp"
#include "server/files.hpp"
#include "server/io/thread_count.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_name = "settings";
constexpr std::string_view all_names =
    "port, listener, mqsc, http-port, http-address, log-format and io-threads";

Result<void> apply_line(absl::string_view line, Settings& settings) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits('=', 1));
    const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(parts.first));
    const std::string value{absl::StripAsciiWhitespace(parts.second)};
    if (name == "port" || name == "http-port") {
        std::uint32_t port = 0;
        if (!absl::SimpleAtoi(value, &port) || port > UINT16_MAX) {
            return fail(fmt::format("'{}' is not a port from 0 to 65535", value));
        }
        (name == "port" ? settings.port : settings.http_port) = static_cast<std::uint16_t>(port);
    } else if (name == "http-address") {
        return net::Address::parse(value, 0).map(
            [&](const net::Address&) { settings.http_address = value; });
    } else if (name == "log-format") {
        return log_format_named(value).map([&](LogFormat format) { settings.log_format = format; });
    } else if (name == "io-threads") {
        return io::parse_thread_count(value).map(
            [&](std::size_t count) { settings.io_threads = count; });
    } else if (name == "listener") {
        if (!is_valid_name(value)) {
            return fail(fmt::format("'{}' is not the name of a listener", value));
        }
        settings.listener = value;
    } else if (name == "mqsc") {
        if (!value.starts_with('/')) {
            return fail(fmt::format("'{}' is not an absolute path", value));
        }
        settings.mqsc = value;
    } else {
        return fail(fmt::format("'{}' is not a setting; there are {}", name, all_names));
    }
    return {};
}

}  // namespace

Result<Settings> parse_settings(std::string_view text) {
    TextDecoder decoder;
    std::string decoded = decoder.decode(text);
    decoded += decoder.finish();
    Settings settings;
    int number = 0;
    for (const auto piece : absl::StrSplit(absl::StripPrefix(decoded, "\xEF\xBB\xBF"), '\n')) {
        ++number;
        const auto line = absl::StripAsciiWhitespace(piece);
        if (line.empty() || line.front() == '#') {
            continue;
        }
        if (const auto applied = apply_line(line, settings); !applied) {
            return fail(fmt::format("line {}: {}", number, applied.error().message));
        }
    }
    return settings;
}

Result<Settings> read_settings(const fs::path& folder) {
    const fs::path path = folder / file_name;
    return read_file_if_present(path).and_then([&](const std::string& text) {
        return parse_settings(text).map_error([&](const Error& error) {
            return Error{fmt::format("{}, {}", path.native(), error.message)};
        });
    });
}

Result<void> write_settings(const fs::path& folder, const Settings& settings) {
    std::string text = fmt::format("# Read at each start. The settings are {}.\n", all_names);
    if (settings.port) {
        text += fmt::format("port = {}\n", *settings.port);
    }
    if (settings.listener) {
        text += fmt::format("listener = {}\n", *settings.listener);
    }
    if (settings.mqsc) {
        text += fmt::format("mqsc = {}\n", settings.mqsc->native());
    }
    if (const auto read_back = parse_settings(text);
        !read_back || read_back->mqsc != settings.mqsc) {
        return fail("the path of a script cannot hold a line break, or end in a blank");
    }
    return replace_file(folder / file_name, text);
}

}  // namespace quoin::server
