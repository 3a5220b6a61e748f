#include "client/configuration/channel_table.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <vector>

#include "base/text_decoder.hpp"
#include "base/trimming.hpp"
#include "client/configuration/json.hpp"
#include "client/configuration/text.hpp"
#include "wire/compression/agreement.hpp"

namespace quoin::client {
namespace {

using Kind = JsonValue::Kind;

// What a CLNTCONN channel has unless it says otherwise.
constexpr std::uint32_t default_message_limit = 4 * 1024 * 1024;
constexpr std::uint32_t default_heartbeat_seconds = 300;

/// A value that may be absent, which reads as its default. The table's first fault is kept, and
/// reading goes on. Keys match in any letter case, and those that nothing asks for are ignored.
class Field {
public:
    Field(const JsonValue* value, std::optional<Error>& fault)
        : value_(value != nullptr && value->kind != Kind::null ? value : nullptr), fault_(&fault) {}

    [[nodiscard]] bool is_present() const { return value_ != nullptr; }
    [[nodiscard]] std::size_t line() const { return is_present() ? value_->line : 1; }

    void reject(const std::string& cause) const {
        if (!*fault_) {
            const std::string key =
                is_present() && !value_->key.empty() ? '"' + value_->key + '"' : "the table";
            *fault_ = fail_at(line(), key + ' ' + cause).value();
        }
    }

    Field operator[](std::string_view key) const {
        const JsonValue* found = nullptr;
        if (is(Kind::object, "must be an object, in { }")) {
            for (const JsonValue& part : value_->parts) {
                // Whichever of two was taken, the other might be the one that asks for TLS.
                if (is_same_word(part.key, key) && std::exchange(found, &part) != nullptr) {
                    Field{&part, *fault_}.reject("is given twice");
                }
            }
        }
        return {found, *fault_};
    }

    /// A lone value counts as a list of one.
    [[nodiscard]] std::vector<Field> elements() const {
        std::vector<Field> fields;
        if (is_present()) {
            const bool is_list = value_->kind == Kind::array;
            for (const JsonValue& part :
                 is_list ? std::span{value_->parts} : std::span{value_, 1}) {
                fields.emplace_back(&part, *fault_);
            }
        }
        return fields;
    }

    [[nodiscard]] std::string_view text() const {
        if (!is(Kind::scalar, "must be a single value")) {
            return {};
        }
        if (std::ranges::any_of(value_->text, [](char letter) { return letter == '\0'; })) {
            reject("has a NUL character");
        }
        return trimmed(value_->text);
    }

    template <typename Name>
    [[nodiscard]] Name name() const {
        if (text().size() > Name::capacity) {
            reject("is " + excerpt(text()) + ", which has over " + std::to_string(Name::capacity) +
                   " characters");
        }
        return Name{text()};
    }

    [[nodiscard]] std::optional<std::uint32_t> number(std::uint32_t least,
                                                      std::uint32_t most) const {
        const std::optional<std::uint32_t> found = whole_number(text(), most);
        if (is_present() && (!found || *found < least)) {
            reject("is " + excerpt(text()) + ", and must be a whole number from " +
                   std::to_string(least) + " to " + std::to_string(most));
        }
        return found;
    }

    /// The first is the default.
    template <typename Meaning>
    [[nodiscard]] Meaning choice(
        std::initializer_list<std::pair<std::string_view, Meaning>> words) const {
        std::string all;
        for (const auto& [word, meaning] : words) {
            if (!is_present() || is_same_word(text(), word)) {
                return meaning;
            }
            all += (all.empty() ? "" : ", ") + std::string{word};
        }
        reject("is " + excerpt(text()) + ", and must be one of " + all);
        return words.begin()->second;
    }

private:
    [[nodiscard]] bool is(Kind kind, const char* otherwise) const {
        if (is_present() && value_->kind != kind) {
            reject(otherwise);
        }
        return is_present() && value_->kind == kind;
    }

    const JsonValue* value_;
    std::optional<Error>* fault_;
};

std::vector<Address> addresses_in(const Field& connections) {
    std::vector<Address> addresses;
    for (const Field& connection : connections.elements()) {
        const std::string_view host = connection["host"].text();
        if (host.find_first_of("(),") != std::string_view::npos ||
            std::ranges::count(host, ':') == 1) {
            connection["host"].reject("is " + excerpt(host) +
                                      R"(, and must be one host, with its port in "port")");
        }
        // The table that IBM's tools write has a pattern channel, with a blank host.
        if (!host.empty()) {
            const std::uint32_t port = connection["port"].number(1, UINT16_MAX).value_or(1414);
            addresses.push_back({.host = std::string{host}, .port = std::to_string(port)});
        }
    }
    return addresses;
}

void read_management(const Field& management, ClientChannel& channel) {
    // IBM's manual has both spellings.
    constexpr std::uint32_t longest_heartbeat = 999'999;
    const std::uint32_t otherwise = management["heartInterval"]
                                        .number(0, longest_heartbeat)
                                        .value_or(default_heartbeat_seconds);
    channel.heartbeat_seconds =
        management["heartbeatInterval"].number(0, longest_heartbeat).value_or(otherwise);
    channel.weight = management["clientWeight"].number(0, 99).value_or(0);
    channel.has_affinity =
        management["affinity"].choice<bool>({{"preferred", true}, {"none", false}});
    channel.default_reconnect =
        management["defaultReconnect"].choice<Reconnect>({{"no", Reconnect::no},
                                                          {"yes", Reconnect::to_any},
                                                          {"queueManager", Reconnect::to_same},
                                                          {"qmgr", Reconnect::to_same},
                                                          {"disabled", Reconnect::disabled}});
}

wire::CompressionLists compression_in(const Field& compression) {
    std::vector<std::int32_t> header;
    for (const Field& method : compression["header"].elements()) {
        header.push_back(method.choice<std::int32_t>(
            {{"none", MQCOMPRESS_NONE}, {"system", MQCOMPRESS_SYSTEM}}));
    }
    std::vector<std::int32_t> message;
    for (const Field& method : compression["message"].elements()) {
        message.push_back(method.choice<std::int32_t>({{"none", MQCOMPRESS_NONE},
                                                       {"rle", MQCOMPRESS_RLE},
                                                       {"zlibfast", MQCOMPRESS_ZLIBFAST},
                                                       {"zlibhigh", MQCOMPRESS_ZLIBHIGH},
                                                       {"lz4fast", MQCOMPRESS_LZ4FAST},
                                                       {"lz4high", MQCOMPRESS_LZ4HIGH},
                                                       {"any", MQCOMPRESS_ANY}}));
    }
    return wire::compression_lists(header, message);
}

bool names_exit(const Field& exits) {
    return std::ranges::any_of(std::array{"security", "send", "receive"}, [&](const char* kind) {
        return std::ranges::any_of(exits[kind].elements(),
                                   [](const Field& exit) { return !exit["name"].text().empty(); });
    });
}

TableEntry entry_in(const Field& definition) {
    ClientChannel channel{.name = definition["name"].name<ChannelName>()};
    if (channel.name.empty()) {
        definition.reject(R"(has no "name")");
    }
    const Field connection = definition["clientConnection"];
    channel.addresses = addresses_in(connection["connection"]);
    channel.group = connection["queueManager"].name<QueueManagerName>();
    const std::uint32_t limit = definition["general"]["maximumMessageLength"]
                                    .number(0, wire::largest_message)
                                    .value_or(default_message_limit);
    channel.message_limit = limit > 0 ? limit : wire::largest_message;
    read_management(definition["connectionManagement"], channel);
    channel.compression = compression_in(definition["compression"]);
    const Field security = definition["transmissionSecurity"];
    channel.tls.cipher = security["cipherSpecification"].text();
    channel.tls.peer_name = security["certificatePeerName"].text();
    channel.tls.certificate_label = security["certificateLabel"].text();
    return {std::move(channel), definition.line(), names_exit(definition["exits"])};
}

Result<std::vector<TableEntry>> entries_in(const JsonValue& root) {
    std::optional<Error> fault;
    const Field table{&root, fault};
    if (!table["channel"].is_present()) {
        table.reject(R"(has no "channel" list)");
    }
    std::vector<TableEntry> entries;
    for (const Field& definition : table["channel"].elements()) {
        if (!is_same_word(definition["type"].text(), "clientConnection")) {
            definition.reject(R"(must have "type": "clientConnection")");
        }
        entries.push_back(entry_in(definition));
    }
    return fault ? fail(std::move(fault->message)) : Result<std::vector<TableEntry>>{entries};
}

std::string from_latin1(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        append_utf8(text, static_cast<unsigned char>(byte));
    }
    return text;
}

Result<std::filesystem::path> without_escapes(std::string_view text) {
    std::string path;
    for (std::size_t place = 0; place < text.size(); ++place) {
        auto code = static_cast<unsigned char>(text[place]);
        if (code == '%') {
            const std::string_view digits = text.substr(place + 1, 2);
            const char* end = std::from_chars(digits.begin(), digits.end(), code, 16).ptr;
            if (digits.size() < 2 || end != digits.end() || code == 0) {
                return fail("in a URL, % starts two hexadecimal digits: write %25 for itself");
            }
            place += digits.size();
        }
        path += static_cast<char>(code);
    }
    return path;
}

}  // namespace

Result<std::vector<TableEntry>> parse_channel_table(std::string_view bytes) {
    const std::string text = decoded(bytes);
    if (bytes.starts_with("AMQR") || text.find('\0') != std::string::npos) {
        return fail(
            "it is a binary table, and only the JSON format is read: list its channels with IBM's "
            "`runmqsc -n`, and write them as JSON");
    }
    // An editor on Windows may have saved a description in its own code page.
    Result<JsonValue> root = parse_json(text);
    if (!root && root.error().message.find("ill-formed UTF-8") != std::string::npos) {
        root = parse_json(from_latin1(text));
    }
    return root.and_then(entries_in);
}

Result<std::filesystem::path> table_path(std::string_view location) {
    const std::size_t colon = location.find_first_of(":/");
    const std::string_view scheme = location.substr(0, colon);
    std::string_view rest = location.substr(scheme.size());
    if (!is_same_word(scheme, "file") || !rest.starts_with(':')) {
        // The rest of a URL is not shown, since it may hold a password.
        return rest.starts_with("://")
                   ? fail("a table is not fetched by " + excerpt(scheme) +
                          ": copy it to this machine, and give its path or a file: URL")
                   : Result<std::filesystem::path>{location};
    }
    rest.remove_prefix(1);
    if (rest.starts_with("//")) {
        const std::string_view host = rest.substr(2, rest.find('/', 2) - 2);
        if (!host.empty() && !is_same_word(host, "localhost")) {
            return fail(
                "a file: URL cannot name a host: write file:///folder/file, with 3 slashes");
        }
        rest.remove_prefix(2 + host.size());
    }
    return without_escapes(rest);
}

}  // namespace quoin::client
