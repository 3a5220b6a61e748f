#include "admin/filter.hpp"

#include <algorithm>
#include <string_view>

namespace quoin::admin {
namespace {

using enum Comparison;

bool is_like(std::int32_t number, std::int32_t pattern) {
    return number == pattern;
}

bool is_like(std::string_view text, std::string_view pattern) {
    return matches(pattern, text);
}

template <typename Item>
bool holds(const Item& value, Comparison comparison, const Item& operand) {
    switch (comparison) {
        case less:
            return value < operand;
        case greater:
            return value > operand;
        case not_greater:
            return value <= operand;
        case not_less:
            return value >= operand;
        case equal:
        case contains:
            return value == operand;
        case not_equal:
        case excludes:
            return value != operand;
        case like:
        case contains_like:
            return is_like(value, operand);
        case not_like:
        case excludes_like:
            break;
    }
    return !is_like(value, operand);
}

template <typename Item>
bool holds(const Item& value, const Filter& filter) {
    const Item* operand = std::get_if<Item>(&filter.operand);
    return operand != nullptr && holds(value, filter.comparison, *operand);
}

template <typename Item>
bool holds(const std::vector<Item>& items, const Filter& filter) {
    const auto item_holds = [&](const Item& item) { return holds(item, filter); };
    if (items.empty()) {
        return item_holds(Item{});  // An empty list is displayed, and so compared, as one blank.
    }
    return filter.comparison == contains || filter.comparison == contains_like
               ? std::ranges::any_of(items, item_holds)
               : std::ranges::all_of(items, item_holds);
}

}  // namespace

objects::Family displayed_among(objects::Family family) {
    using objects::Family;
    switch (family) {
        case Family::client_channel:
            return Family::channel;
        case Family::cluster_queue:
            return Family::queue;
        case Family::cluster_topic:
            return Family::topic;
        default:
            return family;
    }
}

bool applies_to(Comparison comparison, objects::Type type) {
    using objects::Type;
    const bool is_text = type == Type::text || type == Type::name || type == Type::hexadecimal;
    const bool is_text_list = type == Type::text_list || type == Type::name_list;
    switch (comparison) {
        case equal:
        case not_equal:
            return is_text || type == Type::integer || type == Type::choice || type == Type::flag;
        case less:
        case greater:
        case not_greater:
        case not_less:
            return is_text || type == Type::integer;
        case like:
        case not_like:
            return is_text;
        case contains:
        case excludes:
            return type == Type::choice_list || is_text_list;
        case contains_like:
        case excludes_like:
            break;
    }
    return is_text_list;
}

bool passes(const objects::Definition& definition, const Filter& filter) {
    const objects::Attribute* attribute =
        filter.selector ? objects::find_attribute(definition.kind(), *filter.selector) : nullptr;
    return attribute != nullptr && applies_to(filter.comparison, attribute->type) &&
           std::visit([&](const auto& value) { return holds(value, filter); },
                      definition.value(attribute->selector));
}

}  // namespace quoin::admin
