#include "client/destination.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "client/bindings/binding.hpp"

namespace quoin::client {
namespace {

enum class Binding : std::uint8_t { either, local, client };

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string upper_case(std::string_view text) {
    std::string upper{text};
    for (char& letter : upper) {
        letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return upper;
}

bool is_port(std::string_view text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
    return error == std::errc{} && end == text.end() && port != 0;
}

Result<Address> parse_address(std::string_view text) {
    const std::size_t bracket = text.find('(');
    Address address{.host = std::string{trimmed(text.substr(0, bracket))}, .port = "1414"};
    if (bracket != std::string_view::npos) {
        address.port =
            text.ends_with(')') ? trimmed(text.substr(bracket + 1, text.size() - bracket - 2)) : "";
    }
    // One colon is the habit of other products. An IPv6 address has more.
    if (address.host.empty() || std::ranges::count(address.host, ':') == 1 ||
        !is_port(address.port)) {
        return fail("'" + std::string{text} + "' is not of the form host(port)");
    }
    return address;
}

tl::unexpected<Refusal> no_tls(const std::string& field) {
    return refuse(Reason::ssl_not_allowed,
                  field + " asks for TLS, which this library lacks, so nothing was sent");
}

/// As on IBM MQ, only a channel's cipher asks for TLS. Without one, an MQSCO has no effect.
Outcome<void> check_tls_options(const Versioned<MQCNO>& options) {
    void* place = options.follow(options.SSLConfigPtr, options.SSLConfigOffset);
    return place == nullptr ? Outcome<void>{}
                            : Versioned<MQSCO>::read(place).map([](const auto&) {});
}

Outcome<void> check_no_protection(const MQCD& definition) {
    if (!text_in(definition.SSLCipherSpec).empty() || definition.SSLPeerNameLength != 0 ||
        !text_in(definition.CertificateLabel).empty()) {
        return no_tls("the MQCD");
    }
    if (!text_in(definition.SecurityExit).empty() || !text_in(definition.SendExit).empty() ||
        !text_in(definition.ReceiveExit).empty() || definition.SendExitsDefined != 0 ||
        definition.ReceiveExitsDefined != 0) {
        return refuse(Reason::client_exit_load_error,
                      "the MQCD names a channel exit, and this library runs none");
    }
    return {};
}

Outcome<ClientChannel> channel_from_definition(void* place) {
    const auto definition = Versioned<MQCD>::read(place);
    const auto checked = definition.and_then(check_no_protection);
    if (!checked) {
        return failure_of(checked);
    }
    if (definition->TransportType != MQXPT_TCP) {
        return refuse(Reason::cd_error, "the MQCD's TransportType is not MQXPT_TCP");
    }
    if (definition->MaxMsgLength < 0 || definition->HeartbeatInterval < 0) {
        return refuse(Reason::cd_error, "the MQCD's MaxMsgLength or HeartbeatInterval is negative");
    }
    ClientChannel channel{.name = ChannelName{text_in(definition->ChannelName)}};
    if (channel.name.empty()) {
        return refuse(Reason::cd_error, "the MQCD's ChannelName is blank");
    }
    auto addresses = parse_connection_name(definition->Version == MQCD_VERSION_1
                                               ? text_in(definition->ShortConnectionName)
                                               : text_in(definition->ConnectionName));
    if (!addresses) {
        return refuse(Reason::cd_error, "the MQCD's ConnectionName: " + addresses.error().message);
    }
    channel.addresses = std::move(*addresses);
    if (definition->MaxMsgLength > 0) {
        channel.message_limit =
            std::min(channel.message_limit, static_cast<std::uint32_t>(definition->MaxMsgLength));
    }
    channel.heartbeat_seconds = static_cast<std::uint32_t>(definition->HeartbeatInterval);
    return channel;
}

Outcome<ClientChannel> channel_from_environment(const MQCNO& options) {
    if (options.CCDTUrlLength != 0) {
        return refuse(Reason::ccdt_url_error,
                      "channel definition tables are not supported: pass an MQCD, or set MQSERVER");
    }
    const std::string_view variable = setting("MQSERVER");
    if (variable.empty()) {
        return refuse(Reason::q_mgr_name_error,
                      "a client needs an MQCD, or MQSERVER set to CHANNEL/TCP/host(port)");
    }
    return parse_server_variable(variable).map_error([](const Error& error) {
        return Refusal{Reason::q_mgr_name_error, "MQSERVER: " + error.message};
    });
}

Outcome<Binding> binding_of(MQLONG options) {
    const bool local = (options & MQCNO_LOCAL_BINDING) != 0;
    const bool client = (options & MQCNO_CLIENT_BINDING) != 0;
    if (local && client) {
        return refuse(Reason::options_error, "the MQCNO asks for both local and client binding");
    }
    if (local && !can_connect_locally()) {
        return refuse(Reason::options_error,
                      "libmqic cannot connect locally: link with libmqm for MQCNO_LOCAL_BINDING");
    }
    if (local) {
        return Binding::local;
    }
    const std::string type = upper_case(setting("MQ_CONNECT_TYPE"));
    if (client || !can_connect_locally() || type == "CLIENT") {
        return Binding::client;
    }
    return type == "LOCAL" ? Binding::local : Binding::either;
}

}  // namespace

std::string_view setting(const char* variable) {
    const char* value = std::getenv(variable);
    return trimmed(value == nullptr ? "" : value);
}

Result<std::vector<Address>> parse_connection_name(std::string_view text) {
    std::vector<Address> addresses;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        Result<Address> address = parse_address(trimmed(text.substr(start, end - start)));
        if (!address) {
            return failure_of(address);
        }
        addresses.push_back(std::move(*address));
        start = end + 1;
    }
    return addresses;
}

Result<ClientChannel> parse_server_variable(std::string_view text) {
    // A channel's name may have slashes in it, and a host's may not.
    constexpr std::string_view transport = "/TCP/";
    const std::size_t middle = upper_case(text).rfind(transport);
    const auto name = ChannelName::if_fits(text.substr(0, middle));
    if (middle == std::string_view::npos || !name || name->empty()) {
        return fail("'" + std::string{text} + "' is not of the form CHANNEL/TCP/host(port), with " +
                    "a channel name of at most 20 characters");
    }
    return parse_connection_name(text.substr(middle + transport.size())).map([&](auto addresses) {
        return ClientChannel{.name = *name, .addresses = std::move(addresses)};
    });
}

Outcome<Destination> choose_destination(const Versioned<MQCNO>& options) {
    const Outcome<Binding> binding = binding_of(options.Options);
    if (!binding) {
        return failure_of(binding);
    }
    void* definition = options.follow(options.ClientConnPtr, options.ClientConnOffset);
    const bool names_channel = definition != nullptr || options.CCDTUrlLength != 0;
    if (*binding == Binding::local ||
        (*binding == Binding::either && !names_channel && setting("MQSERVER").empty())) {
        return Destination{.local = true};
    }
    return Destination{
        .local = *binding == Binding::either && !names_channel,
        .client = check_tls_options(options).and_then([&] {
            return definition != nullptr ? channel_from_definition(definition)
                                         : channel_from_environment(options);
        }),
    };
}

}  // namespace quoin::client
