#include "client/destination.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/trimming.hpp"
#include "client/bindings/binding.hpp"
#include "client/configuration/text.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::client {
namespace {

enum class Binding : std::uint8_t { either, local, client };

Result<Address> parse_address(std::string_view text) {
    const std::size_t bracket = text.find('(');
    Address address{.host = std::string{trimmed(text.substr(0, bracket))}, .port = "1414"};
    if (bracket != std::string_view::npos) {
        address.port =
            text.ends_with(')') ? trimmed(text.substr(bracket + 1, text.size() - bracket - 2)) : "";
    }
    // One colon is the habit of other products. An IPv6 address has more.
    if (address.host.empty() || std::ranges::count(address.host, ':') == 1 ||
        whole_number(address.port, UINT16_MAX).value_or(0) == 0) {
        return fail(excerpt(text) + " is not of the form host(port)");
    }
    return address;
}

Outcome<void> check_no_exit(const MQCD& definition) {
    if (!text_in(definition.SecurityExit).empty() || !text_in(definition.SendExit).empty() ||
        !text_in(definition.ReceiveExit).empty() || definition.SendExitsDefined != 0 ||
        definition.ReceiveExitsDefined != 0) {
        return refuse(Reason::client_exit_load_error,
                      "the MQCD names a channel exit, and this library runs none");
    }
    return {};
}

Outcome<ChannelTls> tls_of(const MQCD& definition) {
    const MQLONG length = definition.SSLPeerNameLength;
    const auto* peer = static_cast<const char*>(definition.SSLPeerNamePtr);
    if (length < 0 || length > MQ_SSL_PEER_NAME_LENGTH || (length > 0 && peer == nullptr)) {
        return refuse(
            Reason::cd_error,
            "the MQCD's SSLPeerNameLength must be from 0 to 1024, with an SSLPeerNamePtr");
    }
    return ChannelTls{.cipher = std::string{text_in(definition.SSLCipherSpec)},
                      .peer_name = std::string{unpadded({peer, static_cast<std::size_t>(length)})},
                      .certificate_label = std::string{text_in(definition.CertificateLabel)}};
}

Outcome<void> check_numbers(const MQCD& definition) {
    if (definition.TransportType != MQXPT_TCP) {
        return refuse(Reason::cd_error, "the MQCD's TransportType is not MQXPT_TCP");
    }
    if (definition.MaxMsgLength < 0 || definition.HeartbeatInterval < 0) {
        return refuse(Reason::cd_error, "the MQCD's MaxMsgLength or HeartbeatInterval is negative");
    }
    if (definition.DefReconnect < MQRCN_NO || definition.DefReconnect > MQRCN_DISABLED) {
        return refuse(Reason::cd_error, "the MQCD's DefReconnect is no MQRCN_ value");
    }
    return {};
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
        return fail(excerpt(text) + " is not of the form CHANNEL/TCP/host(port), with " +
                    "a channel name of at most 20 characters");
    }
    return parse_connection_name(text.substr(middle + transport.size())).map([&](auto addresses) {
        return ClientChannel{.name = *name, .addresses = std::move(addresses)};
    });
}

void* definition_in(const Versioned<MQCNO>& options) {
    return options.follow(options.ClientConnPtr, options.ClientConnOffset);
}

Outcome<ClientChannel> channel_from_definition(void* place) {
    const auto definition = Versioned<MQCD>::read(place);
    Outcome<ChannelTls> tls = definition.and_then(check_no_exit)
                                  .and_then([&] { return check_numbers(*definition); })
                                  .and_then([&] { return tls_of(*definition); });
    if (!tls) {
        return failure_of(tls);
    }
    ClientChannel channel{
        .name = ChannelName{text_in(definition->ChannelName)},
        .heartbeat_seconds = static_cast<std::uint32_t>(definition->HeartbeatInterval),
        .tls = {std::move(*tls)},
        .default_reconnect = static_cast<Reconnect>(definition->DefReconnect),
        .compression = wire::compression_lists(definition->HdrCompList, definition->MsgCompList)};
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
    return channel;
}

Outcome<Destination> choose_destination(const Versioned<MQCNO>& options) {
    const bool names_channel = definition_in(options) != nullptr || options.CCDTUrlLength != 0;
    return binding_of(options.Options).map([&](Binding binding) {
        return Destination{
            .local = binding == Binding::local || (binding == Binding::either && !names_channel),
            .client = binding == Binding::local ? nullptr : &options};
    });
}

}  // namespace quoin::client
