#include "base/connection_name.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/trimming.hpp"

namespace quoin {
namespace {

constexpr std::string_view blanks = " \t";

constexpr std::uint16_t usual_port = 1414;

/// Cuts at each comma that is outside brackets.
std::vector<std::string_view> items_of(std::string_view text) {
    std::vector<std::string_view> items;
    std::size_t start = 0;
    bool is_in_brackets = false;
    for (std::size_t index = 0; index <= text.size(); ++index) {
        if (index == text.size() || (text[index] == ',' && !is_in_brackets)) {
            items.push_back(trimmed(text.substr(start, index - start), blanks));
            start = index + 1;
        } else if (text[index] == '(' || text[index] == ')') {
            is_in_brackets = text[index] == '(';
        }
    }
    return items;
}

/// One colon is the habit of other products. An IPv6 address has more.
bool could_be_host(std::string_view text) {
    return std::ranges::count(text, ':') != 1 && std::ranges::none_of(text, [](unsigned char each) {
               return each <= ' ' || each == ')';
           });
}

/// A host, and the ports in the brackets after it.
struct Item {
    std::string host;
    std::vector<std::uint16_t> ports = {};
};

std::optional<Item> parse_item(std::string_view text) {
    const std::size_t bracket = text.find('(');
    Item item{std::string{trimmed(text.substr(0, bracket), blanks)}};
    if (!could_be_host(item.host) || (bracket != std::string_view::npos && !text.ends_with(')'))) {
        return std::nullopt;
    }
    if (bracket == std::string_view::npos) {
        return item;
    }
    for (const std::string_view digits :
         items_of(text.substr(bracket + 1, text.size() - bracket - 2))) {
        std::uint16_t port = 0;
        const char* const end = digits.data() + digits.size();
        if (std::from_chars(digits.data(), end, port).ptr != end || port == 0) {
            return std::nullopt;
        }
        item.ports.push_back(port);
    }
    return item;
}

}  // namespace

std::string Endpoint::text() const {
    return host + '(' + std::to_string(port) + ')';
}

Result<std::vector<Endpoint>> parse_endpoints(std::string_view text) {
    std::vector<Endpoint> endpoints;
    for (const std::string_view each : items_of(text)) {
        const std::optional<Item> item = parse_item(each);
        if (!item || item->host.empty() || item->ports.size() > 1) {
            return fail('\'' + std::string{each} + "' is not of the form host(port)");
        }
        endpoints.push_back({item->host, item->ports.empty() ? usual_port : item->ports.front()});
    }
    return endpoints;
}

Result<std::vector<Outset>> parse_outsets(std::string_view text) {
    std::vector<Outset> outsets;
    if (trimmed(text, blanks).empty()) {
        return outsets;
    }
    for (const std::string_view each : items_of(text)) {
        const std::optional<Item> item = parse_item(each);
        if (!item || each.empty() || item->ports.size() > 2 ||
            !std::ranges::is_sorted(item->ports)) {
            return fail('\'' + std::string{each} +
                        "' is not of the form host, host(port) or host(lowest,highest)");
        }
        outsets.push_back(item->ports.empty()
                              ? Outset{item->host}
                              : Outset{item->host, item->ports.front(), item->ports.back()});
    }
    return outsets;
}

}  // namespace quoin
