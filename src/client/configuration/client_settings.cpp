#include "client/configuration/client_settings.hpp"

#include <algorithm>
#include <filesystem>

#include "base/trimming.hpp"
#include "client/configuration/text.hpp"

namespace quoin::client {
namespace {

constexpr std::uint32_t largest_number = 999'999'999;

Result<std::chrono::seconds> seconds_in(std::string_view text) {
    if (const auto number = whole_number(text, largest_number)) {
        return std::chrono::seconds{*number};
    }
    return fail(excerpt(text) + " is not a whole number of seconds");
}

Result<void> read_default(ClientSettings& settings, std::string_view text) {
    constexpr std::pair<std::string_view, Reconnect> words[] = {{"NO", Reconnect::no},
                                                                {"YES", Reconnect::to_any},
                                                                {"QMGR", Reconnect::to_same},
                                                                {"DISABLED", Reconnect::disabled}};
    for (const auto& [word, meaning] : words) {
        if (is_same_word(text, word)) {
            settings.reconnection.configured = meaning;
            return {};
        }
    }
    return fail(excerpt(text) + " is not NO, YES, QMGR or DISABLED");
}

/// Reads `1000,200` or `1000`.
std::optional<ReconnectDelay> delay_in(std::string_view text) {
    const std::size_t comma = text.find(',');
    const auto fixed = whole_number(trimmed(text.substr(0, comma)), largest_number);
    const auto added = whole_number(
        comma == std::string_view::npos ? "0" : trimmed(text.substr(comma + 1)), largest_number);
    return fixed && added ? std::optional{ReconnectDelay{*fixed, *added}} : std::nullopt;
}

Result<void> read_delays(ClientSettings& settings, std::string_view text) {
    settings.reconnection.delays.clear();
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t end = rest.find(')');
        const bool is_bracketed = rest.starts_with('(') && end != std::string_view::npos;
        const auto delay = is_bracketed ? delay_in(rest.substr(1, end - 1)) : std::nullopt;
        if (!delay) {
            return fail(excerpt(text) +
                        " is not of the form (1000,200)(2000,200), in milliseconds");
        }
        settings.reconnection.delays.push_back(*delay);
        rest = trimmed(rest.substr(end + 1));
    }
    return {};
}

Result<void> read_channels_setting(ClientSettings& settings, std::string_view key,
                                   std::string_view value) {
    if (is_same_word(key, "DefRecon")) {
        return read_default(settings, value);
    }
    if (is_same_word(key, "ReconDelay")) {
        return read_delays(settings, value);
    }
    if (is_same_word(key, "MQReconnectTimeout")) {
        return seconds_in(value).map([&](auto time) { settings.reconnection.timeout = time; });
    }
    if (is_same_word(key, "ServerConnectionParms")) {
        return parse_server_variable(value).map(
            [&](ClientChannel channel) { settings.channel = std::move(channel); });
    }
    if (is_same_word(key, "ChannelDefinitionDirectory")) {
        settings.table_directory = value;
    } else if (is_same_word(key, "ChannelDefinitionFile")) {
        settings.table_file = value;
    }
    return {};
}

bool asks_for_lacking_protection(std::string_view key, std::string_view value) {
    if (is_same_word(key, "OCSPCheckExtensions") || is_same_word(key, "CDPCheckExtensions")) {
        return !is_same_word(value, "NO");
    }
    if (is_same_word(key, "MinimumRSAKeySize")) {
        return !whole_number(value, 2048);
    }
    return is_same_word(key, "SSLCryptoHardware") ||
           (is_same_word(key, "AllowedCipherSpecs") && !is_same_word(value, "ALL"));
}

void read_tls_setting(TlsDefaults& tls, std::string_view key, std::string_view value) {
    if (!value.empty() && asks_for_lacking_protection(key, value)) {
        tls.lacking = key;
    }
    constexpr std::pair<std::string_view, std::string TlsDefaults::*> fields[] = {
        {"SSLKeyRepository", &TlsDefaults::key_repository},
        {"SSLKeyRepositoryPassword", &TlsDefaults::key_repository_password},
        {"CertificateLabel", &TlsDefaults::certificate_label},
        {"SSLTrustStore", &TlsDefaults::trust_store},
        {"SSLKeyResetCount", &TlsDefaults::reset_count},
        {"SSLFipsRequired", &TlsDefaults::fips_required},
        {"EncryptionPolicySuiteB", &TlsDefaults::suite_b},
        {"CertificateValPolicy", &TlsDefaults::validation_policy},
        {"OutboundSNI", &TlsDefaults::outbound_sni}};
    for (const auto& [name, field] : fields) {
        if (is_same_word(key, name)) {
            tls.*field = value;
        }
    }
}

/// IBM's client has many more, which are passed over.
Result<void> read_setting(ClientSettings& settings, std::string_view stanza, std::string_view key,
                          std::string_view value) {
    if (is_same_word(stanza, "Channels")) {
        return read_channels_setting(settings, key, value);
    }
    if (is_same_word(stanza, "SSL")) {
        read_tls_setting(settings.tls, key, value);
    }
    if (is_same_word(stanza, "TCP") && is_same_word(key, "Connect_Timeout")) {
        return seconds_in(value).map([&](std::chrono::seconds time) {
            settings.connect_timeout = time.count() > 0 ? std::optional{time} : std::nullopt;
        });
    }
    return {};
}

Result<void> read_line(ClientSettings& settings, std::string_view& stanza, std::string_view line) {
    if (line.empty() || line.starts_with('#') || line.starts_with(';') || line.starts_with('*')) {
        return {};
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos && line.ends_with(':')) {
        stanza = trimmed(line.substr(0, line.size() - 1));
        return {};
    }
    if (equals == std::string_view::npos || stanza.empty()) {
        // The line is not shown, since it may hold a password.
        return fail("expected a stanza's name and a colon, or under one a name, = and a value");
    }
    const std::string_view key = trimmed(line.substr(0, equals));
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (value.empty()) {
        return {};
    }
    return read_setting(settings, stanza, key, value).map_error([&](const Error& error) {
        return Error{std::string{key} + ": " + error.message};
    });
}

std::optional<std::filesystem::path> settings_path() {
    if (const std::string_view named = setting("MQCLNTCF"); !named.empty()) {
        return named;
    }
    const std::string_view folders[] = {".", "/var/mqm", setting("HOME")};
    for (const std::string_view folder : folders) {
        std::filesystem::path path = std::filesystem::path{folder} / "mqclient.ini";
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            return path;
        }
    }
    return std::nullopt;
}

}  // namespace

Result<ClientSettings> parse_client_settings(std::string_view bytes) {
    const std::string text = decoded(bytes);
    const char line_end = text.find('\n') == std::string::npos ? '\r' : '\n';
    ClientSettings settings;
    std::string_view stanza;
    for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
        const std::size_t end = std::min(text.find(line_end, start), text.size());
        const std::string_view line = trimmed(std::string_view{text}.substr(start, end - start));
        if (const Result<void> read = read_line(settings, stanza, line); !read) {
            return fail_at(number, read.error().message);
        }
        start = end + 1;
    }
    return settings;
}

Outcome<ClientSettings> load_client_settings() {
    const std::optional<std::filesystem::path> path = settings_path();
    if (!path) {
        return ClientSettings{};
    }
    return read_configuration_file(*path)
        .and_then(parse_client_settings)
        .map_error([&](const Error& error) {
            return Refusal{Reason::channel_config_error, path->string() + ": " + error.message};
        });
}

}  // namespace quoin::client
