// The commands that work from a kind's table of attributes.

#include <utility>

#include <fmt/core.h>

#include "admin/filter.hpp"
#include "admin/mqsc/display_parser.hpp"
#include "admin/mqsc/phrase.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Attribute;
using objects::Family;
using objects::Kind;

std::optional<Kind> kind_named(std::string_view word) {
    for (const Kind kind : objects::all_kinds()) {
        if (objects::keyword_of(kind) == word) {
            return kind;
        }
    }
    return std::nullopt;
}

Words channel_types(const Subject& subject) {
    if (subject.kind) {
        return {objects::keyword_of(*subject.kind)};
    }
    Words types = words_of(*objects::find_attribute(Kind::server_connection_channel, "CHLTYPE"));
    types.emplace_back("MQTT");
    return types;
}

std::vector<Assignment> take_assignments(Kind kind, Parameters& parameters) {
    std::vector<Assignment> assignments;
    for (const Attribute& attribute : objects::attributes_of(kind)) {
        if (attribute.access == objects::Access::settable) {
            if (auto value = parameters.take_value(attribute)) {
                assignments.push_back({attribute.selector, std::move(*value)});
            }
        } else if (const Token* token = parameters.peek(attribute.keyword)) {
            parameters.reject(token->span,
                              fmt::format("{} can be displayed, but not set.", attribute.keyword));
        }
    }
    return assignments;
}

class ObjectParser {
public:
    explicit ObjectParser(Phrase& phrase)
        : phrase_(phrase), verb_(phrase.verb), noun_(phrase.noun), parameters_(phrase.parameters) {}

    Command read(Subject subject) {
        read_name(subject);
        if (verb_ == "CLEAR") {
            return read_clear(std::move(subject));
        }
        if (subject.family == Family::topic_status) {
            subject.kind = take_status_type();
        }
        if (const std::string_view type = take_type(subject); !type.empty()) {
            subject.kind = kind_named(type);
            if (!subject.kind) {
                return phrase_.unsupported(fmt::format(" of type {}", type));
            }
            subject.family = objects::family_of(*subject.kind);
        }
        if (verb_ == "DISPLAY") {
            return parse_display(std::move(subject), parameters_);
        }
        return verb_ == "DELETE" ? read_delete(std::move(subject))
                                 : read_define_or_alter(std::move(subject));
    }

private:
    void read_name(Subject& subject) {
        if (subject.family == Family::queue_manager) {
            parameters_.expect_bare(noun_);
        } else if (const Attribute* identifier = identifier_in_place_of_name(subject)) {
            const Token* token = parameters_.take({"SUBID"}, "SUBID( string )");
            const Item* digits = parameters_.only_item(*token);
            subject.identifier =
                digits == nullptr ? "" : parameters_.digits_of(*digits, *identifier);
        } else {
            subject.name = phrase_.read_name();
        }
    }

    /// Null unless the command is like `DELETE SUB SUBID(...)`.
    [[nodiscard]] const Attribute* identifier_in_place_of_name(const Subject& subject) const {
        const bool may_be = noun_.items.empty() && verb_ != "DEFINE" && subject.kind &&
                            parameters_.peek("SUBID") != nullptr;
        return may_be ? objects::find_attribute(*subject.kind, "SUBID") : nullptr;
    }

    Kind take_status_type() {
        const std::string_view type = parameters_.take_choice("TYPE", {"TOPIC", "SUB", "PUB"});
        if (type == "SUB") {
            return Kind::subscriber_status;
        }
        return type == "PUB" ? Kind::publisher_status : Kind::topic_status;
    }

    Command read_clear(Subject subject) {
        if (subject.family == Family::topic_status) {
            parameters_.take_choice("CLTRTYPE", {"RETAINED"});
            parameters_.take_choice("SCOPE", {"LOCAL", "GLOBAL"});
        }
        return Clear{std::move(subject)};
    }

    std::string_view take_authentication_type() {
        const Token* token = parameters_.peek("AUTHTYPE");
        Words types = words_of(*objects::find_attribute(Kind::password_authentication, "AUTHTYPE"));
        if (verb_ == "DISPLAY") {
            types.emplace_back("ALL");
        }
        if (verb_ == "DELETE" || (verb_ == "DISPLAY" && token != nullptr && token->items.empty())) {
            return {};
        }
        const std::string_view type = parameters_.take_choice("AUTHTYPE", types);
        return type == "ALL" ? "" : type;
    }

    /// The word that narrows QUEUE, CHANNEL or AUTHINFO to one kind, if there is one.
    std::string_view take_type(const Subject& subject) {
        if (subject.family == Family::authentication) {
            return take_authentication_type();
        }
        const bool is_channel = subject.family == Family::channel;
        if (verb_ != "DISPLAY") {
            return is_channel ? parameters_.take_choice("CHLTYPE", channel_types(subject)) : "";
        }
        // Without a value, the keyword only asks for the type to be shown.
        const std::string_view keyword =
            is_channel && parameters_.peek("TYPE") == nullptr ? "CHLTYPE" : "TYPE";
        const Token* token = parameters_.peek(keyword);
        if ((!is_channel && displayed_among(subject.family) != Family::queue) || token == nullptr ||
            token->items.empty()) {
            return {};
        }
        Words types = is_channel ? channel_types(subject)
                      : subject.kind
                          ? Words{objects::keyword_of(*subject.kind)}
                          : words_of(*objects::find_attribute(Kind::local_queue, "TYPE"));
        types.emplace_back("ALL");
        const std::string_view type = parameters_.take_choice(keyword, types);
        return type == "ALL" ? "" : type;
    }

    Command read_define_or_alter(Subject subject) {
        if (!subject.kind) {
            parameters_.give_up_without(subject.family == Family::channel ? "CHLTYPE" : "AUTHTYPE",
                                        noun_.span);
            return Alter{};
        }
        const Kind kind = *subject.kind;
        if (kind == Kind::topic) {
            parameters_.take_choice("TYPE", {"LOCAL"});
        }
        if (kind == Kind::listener) {
            parameters_.take_choice("TRPTYPE", {"TCP"});
        } else if (kind == Kind::communication) {
            parameters_.take_choice("TYPE", {"MULTICAST"});
        }
        if (verb_ == "ALTER") {
            const bool force = (kind == Kind::queue_manager || subject.family == Family::queue) &&
                               !parameters_.take_flag({"FORCE"}).empty();
            return Alter{std::move(subject), take_assignments(kind, parameters_), force};
        }
        auto like = parameters_.take_name("LIKE");
        const bool replace = parameters_.take_flag({"REPLACE", "NOREPLACE"}) == "REPLACE";
        const bool if_absent = kind == Kind::subscription &&
                               parameters_.take_choice("IGNSTATE", {"YES", "NO"}) == "YES";
        const bool is_shorthand = noun_.keyword == "CLUSSDR" || noun_.keyword == "CLUSRCVR";
        return Define{std::move(subject), take_assignments(kind, parameters_),
                      std::move(like),    replace,
                      if_absent,          is_shorthand};
    }

    Command read_delete(Subject subject) {
        Delete deletion{std::move(subject)};
        if (noun_.keyword != "CHANNEL") {
            deletion.keeps_authority = parameters_.take_choice("AUTHREC", {"YES", "NO"}) == "NO";
        } else if (parameters_.take_choice("CHLTABLE", {"QMTBL", "CLNTTBL"}) == "CLNTTBL") {
            deletion.subject.family = Family::client_channel;
        }
        if (deletion.subject.kind == Kind::local_queue) {
            deletion.purge = parameters_.take_flag({"PURGE", "NOPURGE"}) == "PURGE";
        }
        deletion.if_present = parameters_.take_choice("IGNSTATE", {"YES", "NO"}) == "YES";
        return deletion;
    }

    Phrase& phrase_;
    const std::string& verb_;
    const Token& noun_;
    Parameters& parameters_;
};

/// SIGNER and RECIP may each be given many times.
Assignment take_names(const Attribute& attribute, Parameters& parameters) {
    std::vector<std::string> names;
    for (const Token* token : parameters.take_each(
             attribute.keyword, fmt::format("{}( string ) ...", attribute.keyword))) {
        if (const Item* item = parameters.only_item(*token)) {
            names.push_back(parameters.text_of(*item));
        }
    }
    return {attribute.selector, std::move(names)};
}

}  // namespace

std::optional<Subject> subject_named(std::string_view noun) {
    if (noun == "QUEUE" || noun == "CHANNEL") {
        return Subject{noun == "QUEUE" ? Family::queue : Family::channel};
    }
    if (noun == "AUTHINFO") {
        return Subject{Family::authentication};
    }
    const auto kind = kind_named(noun == "TOPICSTR" ? "TPSTATUS" : noun);
    return kind ? std::optional{Subject{objects::family_of(*kind), kind}} : std::nullopt;
}

Command parse_object_command(Subject subject, Phrase& phrase) {
    return ObjectParser{phrase}.read(std::move(subject));
}

Command parse_set_policy(Phrase& phrase) {
    Subject subject{Family::policy, Kind::policy, phrase.read_name()};
    Parameters& parameters = phrase.parameters;
    const std::string_view action = parameters.take_choice("ACTION", {"REPLACE", "ADD", "REMOVE"});
    std::vector<Assignment> assignments;
    for (const Attribute& attribute : objects::attributes_of(Kind::policy)) {
        if (attribute.type == objects::Type::text_list) {
            assignments.push_back(take_names(attribute, parameters));
        } else if (attribute.access != objects::Access::settable) {
            continue;
        } else if (auto value = parameters.take_value(attribute)) {
            assignments.push_back({attribute.selector, std::move(*value)});
        }
    }
    if (action.empty() || action == "REPLACE") {
        return Define{
            .subject = std::move(subject), .assignments = std::move(assignments), .replace = true};
    }
    return Alter{.subject = std::move(subject),
                 .assignments = std::move(assignments),
                 .lists = action == "ADD" ? ListChange::add : ListChange::remove};
}

}  // namespace quoin::admin::mqsc
