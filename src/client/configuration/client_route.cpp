#include "client/configuration/client_route.hpp"

#include <algorithm>
#include <map>

#include "base/trimming.hpp"
#include "client/configuration/channel_table.hpp"
#include "client/configuration/client_settings.hpp"
#include "client/configuration/text.hpp"

namespace quoin::client {
namespace {

using Channels = std::vector<ClientChannel>;

struct Search {
    QueueManagerName queue_manager;
    const Versioned<MQCNO>& options;
    const ClientSettings& settings;
    /// Under MQCNO_USE_CD_SELECTION, the one channel that will do.
    std::optional<MQCD> selection;
};

/// As on IBM MQ, only a channel's cipher asks for TLS. Without one, an MQSCO has no effect.
Outcome<void> check_tls_options(const Versioned<MQCNO>& options) {
    void* place = options.follow(options.SSLConfigPtr, options.SSLConfigOffset);
    return place == nullptr ? Outcome<void>{}
                            : Versioned<MQSCO>::read(place).map([](const auto&) {});
}

Outcome<ClientChannel> with_tls(const Search& search, ClientChannel channel) {
    const ChannelTls& asked = channel.tls;
    return tls_settings_for(asked, search.options, search.settings.tls).map([&](TlsSettings tls) {
        channel.tls = std::move(tls);
        return std::move(channel);
    });
}

/// As much as fits in an MQCD.
std::string connection_name(const ClientChannel& channel) {
    std::string name;
    for (const Address& address : channel.addresses) {
        name += (name.empty() ? "" : ",") + address.host + '(' + address.port + ')';
    }
    return name.substr(0, MQ_CONN_NAME_LENGTH);
}

/// Those of the queue manager or group, in alphabetical order.
std::vector<TableEntry> entries_for(const Search& search, std::vector<TableEntry> table) {
    std::string_view group = search.queue_manager.view();
    group.remove_prefix(group.starts_with('*') ? 1 : 0);
    std::erase_if(table, [&](const TableEntry& entry) {
        return entry.channel.group.view() != group || entry.channel.addresses.empty() ||
               (search.selection &&
                entry.channel.name.view() != text_in(search.selection->ChannelName));
    });
    // A table may use a name many times, and then the addresses tell which was meant.
    const auto is_elsewhere = [&](const TableEntry& entry) {
        return search.selection &&
               connection_name(entry.channel) != text_in(search.selection->ConnectionName);
    };
    if (!std::ranges::all_of(table, is_elsewhere)) {
        std::erase_if(table, is_elsewhere);
    }
    std::multimap<ChannelName, TableEntry> by_name;
    for (TableEntry& entry : std::exchange(table, {})) {
        by_name.emplace(ChannelName{entry.channel.name}, std::move(entry));
    }
    for (auto& [name, entry] : by_name) {
        table.push_back(std::move(entry));
    }
    return table;
}

Outcome<ClientChannel> usable_channel(const Search& search, TableEntry entry) {
    if (entry.names_exit) {
        return refuse(Reason::client_exit_load_error,
                      "it names a channel exit, and this library runs none");
    }
    return with_tls(search, std::move(entry.channel));
}

tl::unexpected<Refusal> no_channel(const Search& search) {
    const std::string_view name = search.queue_manager.view();
    const std::string_view group = name.substr(name.starts_with('*') ? 1 : 0);
    return refuse(
        Reason::q_mgr_name_error,
        "no channel " +
            (search.selection ? excerpt(text_in(search.selection->ChannelName)) + ' ' : "") +
            "has a host and " +
            (group.empty() ? R"(a blank "queueManager", as a connect with no name needs)"
                           : R"(the "queueManager" )" + excerpt(group)));
}

/// One that cannot be used is passed over, as one that does not answer would be.
Outcome<Channels> usable_channels(const Search& search, std::vector<TableEntry> table) {
    Channels channels;
    Outcome<Channels> otherwise = no_channel(search);
    for (const TableEntry& entry : entries_for(search, std::move(table))) {
        if (Outcome<ClientChannel> channel = usable_channel(search, entry)) {
            channels.push_back(std::move(*channel));
        } else {
            otherwise =
                refuse(channel.error().reason, "line " + std::to_string(entry.line) + ": channel " +
                                                   excerpt(entry.channel.name.view()) + ": " +
                                                   channel.error().explanation);
        }
    }
    return channels.empty() ? otherwise : channels;
}

Outcome<Channels> from_table(const Search& search, const std::string& source,
                             const Result<std::filesystem::path>& path) {
    if (!path) {
        return refuse(Reason::ccdt_url_error, source + ": " + path.error().message);
    }
    return read_configuration_file(*path)
        .and_then(parse_channel_table)
        .map_error(
            [](const Error& error) { return Refusal{Reason::ccdt_url_error, error.message}; })
        .and_then([&](auto table) { return usable_channels(search, std::move(table)); })
        .map_error([&](Refusal refusal) {
            refusal.explanation.insert(0, path->string() + " (from " + source + "): ");
            return refusal;
        });
}

Outcome<Channels> from_url_in_options(const Search& search) {
    constexpr MQLONG longest = 10240;
    const Versioned<MQCNO>& options = search.options;
    if ((options.CCDTUrlPtr != nullptr) == (options.CCDTUrlOffset != 0) ||
        options.CCDTUrlLength < 0 || options.CCDTUrlLength > longest) {
        return refuse(Reason::ccdt_url_error,
                      "the MQCNO must have just one of CCDTUrlPtr and CCDTUrlOffset, and a "
                      "CCDTUrlLength of up to 10240");
    }
    const std::string_view url{
        static_cast<const char*>(options.follow(options.CCDTUrlPtr, options.CCDTUrlOffset)),
        static_cast<std::size_t>(options.CCDTUrlLength)};
    return from_table(search, "the MQCNO", table_path(trimmed(unpadded(url))));
}

Outcome<Channels> from_folder_and_file(const Search& search) {
    const auto first_of = [](std::string_view one, std::string_view other) {
        return one.empty() ? other : one;
    };
    const std::string_view folder = first_of(setting("MQCHLLIB"), search.settings.table_directory);
    const std::string_view file = first_of(setting("MQCHLTAB"), search.settings.table_file);
    if (folder.empty() && file.empty()) {
        return Channels{};
    }
    const bool is_from_file = setting("MQCHLLIB").empty() && setting("MQCHLTAB").empty();
    return from_table(search, is_from_file ? "mqclient.ini" : "MQCHLLIB and MQCHLTAB",
                      table_path(first_of(folder, "/var/mqm")).map([&](const auto& path) {
                          return path / first_of(file, "AMQCLCHL.TAB");
                      }));
}

Outcome<Channels> from_server_setting(const Search& search, const ClientChannel& channel) {
    if (search.selection && channel.name.view() != text_in(search.selection->ChannelName)) {
        return refuse(
            Reason::q_mgr_name_error,
            "the MQCD selects channel " + excerpt(text_in(search.selection->ChannelName)) +
                ", and MQSERVER or ServerConnectionParms has " + excerpt(channel.name.view()));
    }
    return Channels{channel};
}

Outcome<Channels> look_up(const Search& search) {
    if (search.options.CCDTUrlLength != 0) {
        return from_url_in_options(search);
    }
    if (const std::string_view variable = setting("MQSERVER"); !variable.empty()) {
        const Result<ClientChannel> channel = parse_server_variable(variable);
        return channel ? from_server_setting(search, *channel)
                       : refuse(Reason::q_mgr_name_error, "MQSERVER: " + channel.error().message);
    }
    if (search.settings.channel) {
        return from_server_setting(search, *search.settings.channel);
    }
    if (const std::string_view url = setting("MQCCDTURL"); !url.empty()) {
        return from_table(search, "MQCCDTURL", table_path(url));
    }
    return from_folder_and_file(search);
}

Outcome<Channels> find_channels(Search search) {
    void* definition = definition_in(search.options);
    const MQLONG use = search.options.Options & (MQCNO_CD_FOR_OUTPUT_ONLY | MQCNO_USE_CD_SELECTION);
    if (use == 0 && definition != nullptr) {
        return channel_from_definition(definition)
            .and_then([&](ClientChannel channel) { return with_tls(search, std::move(channel)); })
            .map([](ClientChannel channel) { return Channels{std::move(channel)}; });
    }
    if (use != 0) {
        const auto given = Versioned<MQCD>::read(definition);
        if (!given) {
            return failure_of(given);
        }
        if (use == MQCNO_USE_CD_SELECTION) {
            search.selection = *given;
        }
    }
    return look_up(search);
}

std::optional<Reconnect> reconnection_asked(MQLONG options) {
    switch (options & (MQCNO_RECONNECT | MQCNO_RECONNECT_Q_MGR | MQCNO_RECONNECT_DISABLED)) {
        case MQCNO_RECONNECT:
            return Reconnect::to_any;
        case MQCNO_RECONNECT_Q_MGR:
            return Reconnect::to_same;
        case MQCNO_RECONNECT_DISABLED:
            return Reconnect::disabled;
        default:
            return std::nullopt;
    }
}

}  // namespace

Outcome<std::optional<Route>> client_route(QueueManagerName queue_manager,
                                           const Versioned<MQCNO>& options) {
    const Outcome<ClientSettings> settings =
        check_tls_options(options).and_then(load_client_settings);
    Outcome<Channels> channels = settings.and_then([&](const ClientSettings& found) {
        return find_channels({queue_manager, options, found});
    });
    if (!channels) {
        return failure_of(channels);
    }
    if (channels->empty()) {
        return std::nullopt;
    }
    for (ClientChannel& channel : *channels) {
        channel.connect_timeout = settings->connect_timeout.value_or(channel.connect_timeout);
    }
    Route route{.queue_manager = queue_manager,
                .channels = std::move(*channels),
                .reconnection = settings->reconnection};
    route.reconnection.asked = reconnection_asked(options.Options);
    return route;
}

void report_channel(const ClientChannel& channel, const Versioned<MQCNO>& options) {
    if ((options.Options & MQCNO_CD_FOR_OUTPUT_ONLY) == 0) {
        return;
    }
    if (auto definition = Versioned<MQCD>::read(definition_in(options))) {
        pad_into(definition->ChannelName, channel.name.view());
        pad_into(definition->QMgrName, channel.group.view());
        pad_into(definition->ConnectionName, connection_name(channel));
        definition->write_back();
    }
}

}  // namespace quoin::client
