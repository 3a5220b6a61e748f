#include "objects/attribute.hpp"

#include <algorithm>
#include <array>

#include <cmqc.h>

#include "base/invariant.hpp"

namespace quoin::objects {
namespace {

struct KindTable {
    Kind kind;
    Family family;
    std::string_view keyword;
    std::string_view template_name;
    std::span<const Attribute> attributes;
};

#include "spec/attributes.inc"

static_assert(std::ranges::all_of(tables, [](const KindTable& table) {
    return table.attributes.size() <= UINT8_MAX && table.attributes[0].access == Access::name;
}));

// These two hold places that count from 1, so that 0 is for none.

constexpr auto table_places = [] {
    std::array<std::uint8_t, UINT8_MAX + 1> places{};
    for (std::uint8_t place = 0; const KindTable& table : tables) {
        places[static_cast<std::size_t>(table.kind)] = ++place;
    }
    return places;
}();

constexpr auto attribute_places = [] {
    std::array<std::array<std::uint8_t, highest_selector + 1>, std::size(tables)> places{};
    for (std::size_t index = 0; index < std::size(tables); ++index) {
        for (std::uint8_t place = 0; const Attribute& attribute : tables[index].attributes) {
            places[index][static_cast<std::size_t>(attribute.selector)] = ++place;
        }
    }
    return places;
}();

constexpr auto kinds = [] {
    std::array<Kind, std::size(tables)> all{};
    std::ranges::transform(tables, all.begin(), &KindTable::kind);
    return all;
}();

std::size_t index_of(Kind kind) {
    const std::size_t place = table_places[static_cast<std::size_t>(kind)];
    invariant(place != 0, "every kind has a table");
    return place - 1;
}

const KindTable& table_of(Kind kind) {
    return tables[index_of(kind)];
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

std::string_view template_of(Kind kind) {
    return table_of(kind).template_name;
}

std::optional<std::int32_t> Attribute::number_of(std::string_view word) const {
    const auto found = std::ranges::find(words, word, &Word::text);
    return found == words.end() ? std::nullopt : std::optional{found->number};
}

std::optional<std::string_view> Attribute::word_of(std::int32_t number) const {
    const auto found = std::ranges::find(words, number, &Word::number);
    return found == words.end() ? std::nullopt : std::optional{found->text};
}

bool is_quoins_own(const Attribute& attribute) {
    constexpr Selector room_for_own = 90;
    // The MQI numbers texts from 2001, as it does integers from 1.
    constexpr Selector texts = 2000;
    const Selector distance = segment_selector - attribute.selector;
    // IBM MQ has a CLUSNL only for queues and channels.
    return &attribute == find_attribute(Kind::topic, MQCA_CLUSTER_NAMELIST) ||
           (distance >= 0 && distance <= room_for_own) ||
           (distance + texts >= 0 && distance + texts <= room_for_own);
}

std::span<const Attribute> attributes_of(Kind kind) {
    return table_of(kind).attributes;
}

const Attribute* find_attribute(Kind kind, Selector selector) {
    if (selector < 0 || selector > highest_selector) {
        return nullptr;
    }
    const std::size_t index = index_of(kind);
    const std::size_t place = attribute_places[index][static_cast<std::size_t>(selector)];
    return place == 0 ? nullptr : &tables[index].attributes[place - 1];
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
