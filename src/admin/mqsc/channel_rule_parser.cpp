// SET CHLAUTH and DISPLAY CHLAUTH.

#include <algorithm>
#include <utility>

#include <cmqcfc.h>

#include "admin/mqsc/display_parser.hpp"
#include "admin/mqsc/phrase.hpp"
#include "base/names.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Attribute;
using objects::Kind;

const Attribute& type_attribute() {
    return *objects::find_attribute(Kind::channel_rule, MQIACF_CHLAUTH_TYPE);
}

/// Unlike other values, these may have asterisks anywhere without quotes, as in `*MQADMIN`.
std::string pattern_in(const Item& item, Parameters& parameters) {
    Item plain = item;
    std::ranges::replace(plain.text, '*', 'A');
    parameters.text_of(plain);
    return std::string{unpadded(item.text)};
}

std::string only_pattern(const Token& token, Parameters& parameters) {
    const Item* item = parameters.only_item(token);
    return item == nullptr ? std::string{} : pattern_in(*item, parameters);
}

std::optional<objects::Value> take_value(const Attribute& attribute, Parameters& parameters) {
    const bool is_list = attribute.type == objects::Type::text_list;
    if (!is_list && attribute.type != objects::Type::text) {
        return parameters.take_value(attribute);
    }
    const Token* token =
        parameters.take({attribute.keyword}, std::string{attribute.keyword} +
                                                 (is_list ? "( string, ... )" : "( string )"));
    if (token == nullptr) {
        return std::nullopt;
    }
    if (!is_list || token->items.empty()) {
        return only_pattern(*token, parameters);
    }
    std::vector<std::string> list;
    for (const Item& item : token->items) {
        if (std::string entry = pattern_in(item, parameters); !entry.empty()) {
            list.push_back(std::move(entry));
        }
    }
    return list;
}

SetChannelRule::Action take_action(Parameters& parameters) {
    using enum SetChannelRule::Action;
    const auto word = parameters.take_choice("ACTION", {"ADD", "REPLACE", "REMOVE", "REMOVEALL"});
    if (word.starts_with("REMOVE")) {
        return word == "REMOVE" ? remove : remove_all;
    }
    return word == "REPLACE" ? replace : add;
}

Command parse_set(std::string profile, Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    const auto type =
        type_attribute().number_of(parameters.take_choice("TYPE", words_of(type_attribute())));
    SetChannelRule command{std::move(profile), type.value_or(0), take_action(parameters)};
    for (const Attribute& attribute : objects::attributes_of(Kind::channel_rule)) {
        if (attribute.access != objects::Access::settable) {
            continue;
        }
        if (auto value = take_value(attribute, parameters)) {
            command.assignments.push_back({attribute.selector, std::move(*value)});
        }
    }
    if (!type) {
        parameters.give_up_without("TYPE", phrase.noun.span);
    }
    return command;
}

std::optional<std::string> take_fact(std::string_view keyword, Parameters& parameters) {
    if (!parameters.has_value(keyword)) {
        return std::nullopt;
    }
    return only_pattern(*parameters.take({keyword}, std::string{keyword} + "( string )"),
                        parameters);
}

std::optional<std::int32_t> take_type(Parameters& parameters) {
    Words types = words_of(type_attribute());
    types.emplace_back("ALL");
    return parameters.has_value("TYPE")
               ? type_attribute().number_of(parameters.take_choice("TYPE", types))
               : std::nullopt;
}

Display take_display(std::string profile, Parameters& parameters) {
    return parse_display({objects::Family::channel_rule, Kind::channel_rule, std::move(profile)},
                         parameters);
}

Command parse_check(std::string channel, Parameters& parameters) {
    if (const Token* where = parameters.peek("WHERE")) {
        parameters.reject(where->span, "MATCH(RUNCHECK) takes no WHERE.");
    }
    if (const Token* type = parameters.peek("TYPE"); take_type(parameters)) {
        parameters.reject(type->span, "MATCH(RUNCHECK) applies records of every TYPE.");
    }
    CheckChannelRules command{.channel = std::move(channel),
                              .address = take_fact("ADDRESS", parameters).value_or(""),
                              .user = take_fact("CLNTUSER", parameters),
                              .queue_manager = take_fact("QMNAME", parameters),
                              .subject = take_fact("SSLPEER", parameters).value_or(""),
                              .issuer = take_fact("SSLCERTI", parameters).value_or("")};
    // With a name that is not generic, every attribute would be shown unasked.
    command.display = take_display("*", parameters);
    return command;
}

}  // namespace

Command parse_channel_rule_command(Phrase& phrase) {
    using Match = DisplayChannelRules::Match;
    Parameters& parameters = phrase.parameters;
    std::string profile = only_pattern(phrase.noun, parameters);
    if (phrase.verb == "SET") {
        return parse_set(std::move(profile), phrase);
    }
    const auto match = parameters.take_choice("MATCH", {"GENERIC", "EXACT", "ALL", "RUNCHECK"});
    if (match == "RUNCHECK") {
        return parse_check(std::move(profile), parameters);
    }
    DisplayChannelRules command{.type = take_type(parameters)};
    if (match == "EXACT" || match == "ALL") {
        command.match = match == "ALL" ? Match::all : Match::exact;
    }
    command.display = take_display(std::move(profile), parameters);
    return command;
}

}  // namespace quoin::admin::mqsc
