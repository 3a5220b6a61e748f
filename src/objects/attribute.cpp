#include "objects/attribute.hpp"

#include <algorithm>
#include <array>

#include "base/invariant.hpp"

namespace quoin::objects {
namespace {

#include "spec/attributes.inc"

struct KindTable {
    constexpr KindTable(Kind of_kind, Family in_family, std::string_view word,
                        std::span<const Attribute> rows)
        : kind(of_kind), family(in_family), keyword(word), attributes(rows) {
        std::uint8_t place = 0;
        for (const Attribute& attribute : rows) {
            places[static_cast<std::size_t>(attribute.selector)] = ++place;
        }
    }

    Kind kind;
    Family family;
    std::string_view keyword;
    std::span<const Attribute> attributes;
    /// For each selector, its place among the attributes counting from 1, or else 0.
    std::array<std::uint8_t, highest_selector + 1> places{};
};

/// In the order of the kinds' numbers.
constexpr std::array tables{
    KindTable{Kind::queue_manager, Family::queue_manager, "QMGR", queue_manager_attributes},
    KindTable{Kind::local_queue, Family::queue, "QLOCAL", local_queue_attributes},
    KindTable{Kind::alias_queue, Family::queue, "QALIAS", alias_queue_attributes},
    KindTable{Kind::remote_queue, Family::queue, "QREMOTE", remote_queue_attributes},
    KindTable{Kind::model_queue, Family::queue, "QMODEL", model_queue_attributes},
    KindTable{Kind::server_connection_channel, Family::channel, "SVRCONN",
              server_connection_channel_attributes},
    KindTable{Kind::process, Family::process, "PROCESS", process_attributes},
    KindTable{Kind::namelist, Family::namelist, "NAMELIST", namelist_attributes},
    KindTable{Kind::topic, Family::topic, "TOPIC", topic_attributes},
    KindTable{Kind::subscription, Family::subscription, "SUB", subscription_attributes},
    KindTable{Kind::topic_status, Family::topic_status, "TPSTATUS", topic_status_attributes},
    KindTable{Kind::subscriber_status, Family::topic_status, "TPSUB", subscriber_status_attributes},
    KindTable{Kind::publisher_status, Family::topic_status, "TPPUB", publisher_status_attributes},
    KindTable{Kind::subscription_status, Family::subscription_status, "SBSTATUS",
              subscription_status_attributes},
    KindTable{Kind::password_authentication, Family::authentication, "IDPWOS",
              password_authentication_attributes},
};

static_assert(std::ranges::all_of(tables, [](const KindTable& table) {
    return &table == &tables[static_cast<std::size_t>(table.kind) - 1] &&
           table.attributes.size() <= UINT8_MAX && table.attributes[0].access == Access::name;
}));

constexpr auto kinds = [] {
    std::array<Kind, tables.size()> all{};
    std::ranges::transform(tables, all.begin(), &KindTable::kind);
    return all;
}();

const KindTable& table_of(Kind kind) {
    const std::size_t index = static_cast<std::size_t>(kind) - 1;
    invariant(index < tables.size(), "every kind has a table");
    return tables[index];
}

}  // namespace

std::span<const Kind> all_kinds() {
    return kinds;
}

Family family_of(Kind kind) {
    return table_of(kind).family;
}

std::string_view keyword_of(Kind kind) {
    return table_of(kind).keyword;
}

std::optional<std::int32_t> Attribute::number_of(std::string_view word) const {
    const auto found = std::ranges::find(words, word, &Word::text);
    return found == words.end() ? std::nullopt : std::optional{found->number};
}

std::optional<std::string_view> Attribute::word_of(std::int32_t number) const {
    const auto found = std::ranges::find(words, number, &Word::number);
    return found == words.end() ? std::nullopt : std::optional{found->text};
}

std::span<const Attribute> attributes_of(Kind kind) {
    return table_of(kind).attributes;
}

const Attribute* find_attribute(Kind kind, Selector selector) {
    if (selector < 0 || selector > highest_selector) {
        return nullptr;
    }
    const KindTable& table = table_of(kind);
    const std::size_t place = table.places[static_cast<std::size_t>(selector)];
    return place == 0 ? nullptr : &table.attributes[place - 1];
}

const Attribute* find_attribute(Kind kind, std::string_view keyword) {
    for (const Attribute& attribute : attributes_of(kind)) {
        if (attribute.keyword == keyword ||
            (attribute.type == Type::flag && attribute.number_of(keyword))) {
            return &attribute;
        }
    }
    return nullptr;
}

}  // namespace quoin::objects
