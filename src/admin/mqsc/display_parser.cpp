#include "admin/mqsc/display_parser.hpp"

#include <algorithm>
#include <utility>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/display.hpp"
#include "admin/filter.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Attribute;
using objects::Family;
using objects::Type;
using Attributes = std::vector<const Attribute*>;

struct Operator {
    std::string_view word;
    Comparison comparison;
};

constexpr Operator operators[] = {
    {"LT", Comparison::less},           {"GT", Comparison::greater},
    {"EQ", Comparison::equal},          {"NE", Comparison::not_equal},
    {"LE", Comparison::not_greater},    {"GE", Comparison::not_less},
    {"LK", Comparison::like},           {"NL", Comparison::not_like},
    {"CT", Comparison::contains},       {"EX", Comparison::excludes},
    {"CTG", Comparison::contains_like}, {"EXG", Comparison::excludes_like},
};

/// A display may name an attribute of any kind in the family. Where kinds share a keyword, the
/// first of them has all its words.
Attributes attributes_of(Family family) {
    Attributes found;
    for (const objects::Kind kind : objects::all_kinds()) {
        if (displayed_among(objects::family_of(kind)) != displayed_among(family)) {
            continue;
        }
        for (const Attribute& attribute : objects::attributes_of(kind)) {
            if (std::ranges::count(found, attribute.keyword, &Attribute::keyword) == 0) {
                found.push_back(&attribute);
            }
        }
    }
    return found;
}

/// With no attribute, any operator will do.
Comparison read_operator(const Item& item, const Attribute* attribute, Parameters& parameters) {
    Words usable;
    for (const auto& [word, comparison] : operators) {
        if (attribute == nullptr || applies_to(comparison, attribute->type)) {
            if (word == item.text) {
                return comparison;
            }
            usable.push_back(word);
        }
    }
    parameters.reject(item.span, usable.empty() ? "A secret cannot be compared."
                                                : fmt::format("This attribute is compared by {}.",
                                                              alternatives(usable)));
    return Comparison::equal;
}

/// The first word of a flag is its "on".
std::int32_t read_flag(const Item& item, const Attribute& attribute, Parameters& parameters) {
    if (item.text == "YES" || item.text == "NO") {
        return (item.text == "YES" ? attribute.words.front() : attribute.words.back()).number;
    }
    return parameters.number_of(item, attribute);
}

std::string read_text(const Item& item, Comparison comparison, Parameters& parameters) {
    const bool takes_generic =
        comparison == Comparison::like || comparison == Comparison::not_like ||
        comparison == Comparison::contains_like || comparison == Comparison::excludes_like;
    if (!item.quoted && item.text.ends_with('*') && !takes_generic) {
        parameters.reject(item.span, "A generic value needs LK, NL, CTG or EXG.");
    }
    return parameters.text_of(item);
}

const Attribute* read_keyword(const Item& item, Family family, const Attributes& attributes,
                              Parameters& parameters) {
    const std::string_view keyword = full_keyword(item.text);
    Words known = foreign_attributes(family);
    for (const Attribute* attribute : attributes) {
        if (attribute->keyword == keyword) {
            return attribute;
        }
        known.push_back(attribute->keyword);
    }
    if (!has(known, keyword)) {
        parameters.reject(item.span, "There is no such attribute." + suggestion(keyword, known));
    }
    return nullptr;
}

Filter read_where(const Token& token, Family family, const Attributes& attributes,
                  Parameters& parameters) {
    if (token.items.size() != 3) {
        parameters.reject(token.items.size() > 3 ? token.items[3].span : token.span,
                          "WHERE takes an attribute, an operator and a value, as in "
                          "WHERE(CURDEPTH GT 0).");
        return {};
    }
    const Attribute* attribute = read_keyword(token.items[0], family, attributes, parameters);
    const Comparison comparison = read_operator(token.items[1], attribute, parameters);
    const Item& operand = token.items[2];
    if (attribute == nullptr) {
        return {};
    }
    Filter filter{attribute->selector, comparison, {}};
    if (attribute->type == Type::flag) {
        filter.operand = read_flag(operand, *attribute, parameters);
    } else if (attribute->type == Type::integer || !attribute->words.empty()) {
        filter.operand = parameters.number_of(operand, *attribute);
    } else if (attribute->type == Type::hexadecimal && !operand.text.ends_with('*')) {
        filter.operand = parameters.digits_of(operand, *attribute);
    } else {
        filter.operand = read_text(operand, comparison, parameters);
    }
    return filter;
}

/// The attributes that select by their value if one is given, as in CLUSTER(SALES*).
Words selecting_attributes(Family family) {
    switch (displayed_among(family)) {
        case Family::cluster_member:
            return {"CHANNEL", "CLUSTER"};
        case Family::queue:
            return {"CLUSNL", "CLUSTER", "TARGTYPE"};
        case Family::topic:
            return {"CLUSTER", "TYPE"};
        case Family::listener:
            return {"TRPTYPE"};
        case Family::communication:
            return {"TYPE"};
        case Family::subscription:
        case Family::subscription_status:
            return {"DURABLE", "SUBTYPE"};
        default:
            return {};
    }
}

void take_choice_filter(const Attribute& attribute, Display& display, Parameters& parameters) {
    Words words = words_of(attribute);
    if (displayed_among(display.subject.family) != Family::queue) {
        words.emplace_back("ALL");
    }
    if (attribute.keyword == "SUBTYPE") {
        words.emplace_back("USER");  // All but proxies, as without it.
    }
    const std::string word{parameters.take_choice(attribute.keyword, words)};
    if (const auto number = attribute.number_of(word)) {
        display.filters.push_back({attribute.selector, Comparison::equal, *number});
    } else if (attribute.keyword == "SUBTYPE" && word == "ALL") {
        include_proxies(display);
    }
}

void take_subscription_options(Display& display, Parameters& parameters) {
    if (const Token* type = parameters.peek("DISTYPE"); type != nullptr && !type->items.empty()) {
        display.as_defined =
            parameters.take_choice("DISTYPE", {"RESOLVED", "DEFINED"}) == "DEFINED";
    }
    if (!parameters.take_flag({"SUMMARY"}).empty()) {
        display.attributes = {MQCA_TOPIC_STRING, MQIACF_DURABLE_SUBSCRIPTION, MQIACF_SUB_TYPE};
    }
}

void take_cluster_options(Display& display, Parameters& parameters) {
    display.includes_cluster = !parameters.take_flag({"CLUSINFO"}).empty();
    if (display.subject.family == Family::topic) {
        // Its value then chooses among local topics and the cluster's, as a filter.
        const Token* type = parameters.peek("TYPE");
        display.includes_cluster |= type != nullptr && !type->items.empty();
        display.subject.kind.reset();
    }
}

void take_attribute(const Attribute& attribute, Display& display, Parameters& parameters) {
    const Token* token = parameters.peek(attribute.keyword);
    const bool selects = token != nullptr && !token->items.empty() &&
                         has(selecting_attributes(display.subject.family), attribute.keyword);
    if (!selects) {
        if (!parameters.take_flag({attribute.keyword}).empty()) {
            display.attributes.push_back(attribute.selector);
        }
    } else if (attribute.type == Type::name) {
        const std::string pattern = parameters.take_name(attribute.keyword).value_or("");
        display.filters.push_back({attribute.selector, Comparison::like, pattern});
        if (pattern == "*") {  // Any cluster, which is not the same as none.
            display.filters.push_back({attribute.selector, Comparison::not_equal, std::string{}});
        }
    } else {
        take_choice_filter(attribute, display, parameters);
    }
}

void take_groups(const Attributes& attributes, Display& display, Parameters& parameters) {
    for (const std::string_view group : attribute_groups()) {
        if (parameters.take_flag({group}).empty()) {
            continue;
        }
        for (const Attribute* attribute : attributes) {
            if (is_in_group(attribute->keyword, group)) {
                display.attributes.push_back(attribute->selector);
            }
        }
    }
}

}  // namespace

Display parse_display(Subject subject, Parameters& parameters) {
    Display display{std::move(subject)};
    const Family family = display.subject.family;
    const Attributes attributes = attributes_of(family);
    if (family == Family::queue_manager) {
        take_groups(attributes, display, parameters);
    } else if (const Token* where =
                   parameters.take({"WHERE"}, "WHERE( attribute operator value )")) {
        parameters.set_place(SyntaxError::Place::filter);
        display.filters.push_back(read_where(*where, family, attributes, parameters));
        parameters.set_place(SyntaxError::Place::parameter);
    }
    if (displayed_among(family) == Family::queue || displayed_among(family) == Family::topic) {
        take_cluster_options(display, parameters);
    } else if (family == Family::subscription) {
        take_subscription_options(display, parameters);
    }
    const bool asks_for_all = !parameters.take_flag({"ALL"}).empty();
    for (const Attribute* attribute : attributes) {
        take_attribute(*attribute, display, parameters);
    }
    bool names_any = !display.attributes.empty();
    for (const std::string_view keyword : foreign_attributes(family)) {
        names_any = !parameters.take_flag({keyword}).empty() || names_any;
    }
    display.all_attributes = asks_for_all || (!names_any && !display.subject.name.ends_with('*'));
    return display;
}

}  // namespace quoin::admin::mqsc
