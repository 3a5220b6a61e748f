#include "admin/mqsc/parser.hpp"

#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "admin/mqsc/display_parser.hpp"
#include "admin/mqsc/parameters.hpp"
#include "admin/script.hpp"
#include "base/result.hpp"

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

/// Unset for a type of object that Quoin lacks.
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

Words channel_types() {
    Words types = words_of(*objects::find_attribute(Kind::server_connection_channel, "CHLTYPE"));
    types.emplace_back("MQTT");
    return types;
}

tl::unexpected<SyntaxError> unknown_word(const Token& token, std::string_view verb,
                                         std::string_view explanation, const Words& choices) {
    return tl::unexpected{SyntaxError{token.span,
                                      std::string{explanation},
                                      SyntaxError::Place::command_name,
                                      std::string{verb},
                                      {choices.begin(), choices.end()}}};
}

/// Checks the verb and the noun, and spells them in full.
Parsed<void> read_command_name(std::vector<Token>& tokens) {
    if (tokens.empty()) {
        return unknown_word({}, {}, "There is no command.", verbs());
    }
    Token& verb = tokens[0];
    verb.keyword = std::string{full_verb(verb.keyword)};
    const Words nouns = nouns_of(verb.keyword);
    if (nouns.empty()) {
        return unknown_word(
            verb, {}, "There is no such command." + suggestion(verb.keyword, verbs()), verbs());
    }
    if (tokens.size() < 2 || !verb.items.empty()) {
        return unknown_word(verb, verb.keyword,
                            fmt::format("The type of an object must follow {}.", verb.keyword),
                            nouns);
    }
    Token& noun = tokens[1];
    noun.keyword = std::string{full_noun(noun.keyword)};
    if (!has(nouns, noun.keyword)) {
        const bool is_any_queue = noun.keyword == "QUEUE" && has(nouns, "QLOCAL");
        return unknown_word(noun, verb.keyword,
                            fmt::format("{} does not apply to this type of object.{}", verb.keyword,
                                        suggestion(is_any_queue ? "QLOCAL" : noun.keyword, nouns)),
                            nouns);
    }
    return {};
}

class CommandParser {
public:
    explicit CommandParser(std::vector<Token> tokens)
        : verb_(std::move(tokens[0].keyword)),
          noun_(std::move(tokens[1])),
          parameters_(verb_ + ' ' + noun_.keyword, {std::make_move_iterator(tokens.begin() + 2),
                                                    std::make_move_iterator(tokens.end())}) {}

    Parsed<Command> parse() {
        Command command = read();
        if (std::holds_alternative<Unsupported>(command)) {
            return command;
        }
        if (auto finished = parameters_.finish(); !finished) {
            finished.error().command += has_name_ ? "( name )" : "";
            return failure_of(finished);
        }
        return command;
    }

private:
    Command read() {
        if (verb_ == "REFRESH" && noun_.keyword == "SECURITY") {
            return read_refresh_security();
        }
        if (noun_.keyword == "TRIGGER") {
            ExplainTriggering explain{{Family::queue, Kind::local_queue}};
            read_name(explain.subject);
            return explain;
        }
        auto subject = subject_named(noun_.keyword);
        const bool is_ping = verb_ == "PING" && noun_.keyword == "QMGR";
        if (!subject ||
            !(is_ping || has({"ALTER", "CLEAR", "DEFINE", "DELETE", "DISPLAY"}, verb_))) {
            return unsupported();
        }
        read_name(*subject);
        if (is_ping) {
            return Ping{};
        }
        if (verb_ == "CLEAR") {
            return read_clear(std::move(*subject));
        }
        if (subject->family == Family::topic_status) {
            subject->kind = take_status_type();
        }
        if (const std::string_view type = take_type(*subject); !type.empty()) {
            subject->kind = kind_named(type);
            if (!subject->kind) {
                return unsupported(fmt::format(" of type {}", type));
            }
        }
        if (verb_ == "DISPLAY") {
            return parse_display(std::move(*subject), parameters_);
        }
        return verb_ == "DELETE" ? read_delete(std::move(*subject))
                                 : read_define_or_alter(std::move(*subject));
    }

    [[nodiscard]] Unsupported unsupported(std::string_view detail = {}) const {
        return {fmt::format("{} {}{}", verb_, noun_.keyword, detail)};
    }

    void read_name(Subject& subject) {
        has_name_ = subject.family != Family::queue_manager;
        if (!has_name_) {
            parameters_.expect_bare(noun_);
        } else if (const Attribute* identifier = identifier_in_place_of_name(subject)) {
            const Token* token = parameters_.take({"SUBID"}, "SUBID( string )");
            const Item* digits = parameters_.only_item(*token);
            subject.identifier =
                digits == nullptr ? "" : parameters_.digits_of(*digits, *identifier);
        } else if (const Item* item = parameters_.only_item(noun_)) {
            subject.name = parameters_.text_of(*item);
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
            return is_channel ? parameters_.take_choice("CHLTYPE", channel_types()) : "";
        }
        // Without a value, the keyword only asks for the type to be shown.
        const std::string_view keyword =
            is_channel && parameters_.peek("TYPE") == nullptr ? "CHLTYPE" : "TYPE";
        const Token* token = parameters_.peek(keyword);
        if ((!is_channel && subject.family != Family::queue) || token == nullptr ||
            token->items.empty()) {
            return {};
        }
        Words types = is_channel ? channel_types()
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
        if (verb_ == "ALTER") {
            const bool force = (kind == Kind::queue_manager || subject.family == Family::queue) &&
                               !parameters_.take_flag({"FORCE"}).empty();
            return Alter{std::move(subject), take_assignments(kind), force};
        }
        auto like = parameters_.take_name("LIKE");
        const bool replace = parameters_.take_flag({"REPLACE", "NOREPLACE"}) == "REPLACE";
        return Define{std::move(subject), take_assignments(kind), std::move(like), replace};
    }

    std::vector<Assignment> take_assignments(Kind kind) {
        std::vector<Assignment> assignments;
        for (const Attribute& attribute : objects::attributes_of(kind)) {
            if (attribute.access == objects::Access::settable) {
                if (auto value = parameters_.take_value(attribute)) {
                    assignments.push_back({attribute.selector, std::move(*value)});
                }
            } else if (const Token* token = parameters_.peek(attribute.keyword)) {
                parameters_.reject(token->span, fmt::format("{} can be displayed, but not set.",
                                                            attribute.keyword));
            }
        }
        return assignments;
    }

    Command read_delete(Subject subject) {
        Delete deletion{std::move(subject)};
        if (deletion.subject.family != Family::channel) {
            // Whether its authority records go too. There are none.
            parameters_.take_choice("AUTHREC", {"YES", "NO"});
        } else if (parameters_.take_choice("CHLTABLE", {"QMTBL", "CLNTTBL"}) == "CLNTTBL") {
            return unsupported(" of type CLNTCONN");
        }
        if (deletion.subject.kind == Kind::local_queue) {
            deletion.purge = parameters_.take_flag({"PURGE", "NOPURGE"}) == "PURGE";
        }
        deletion.if_present = parameters_.take_choice("IGNSTATE", {"YES", "NO"}) == "YES";
        return deletion;
    }

    Command read_refresh_security() {
        if (!noun_.items.empty() && parameters_.only_item(noun_)->text != "*") {
            parameters_.reject(noun_.items.front().span, "Only * may be given here.");
        }
        using Type = RefreshSecurity::Type;
        const auto type = parameters_.take_choice("TYPE", {"AUTHSERV", "CONNAUTH", "SSL"});
        if (type == "CONNAUTH") {
            return RefreshSecurity{Type::login_rules};
        }
        return RefreshSecurity{type == "SSL" ? Type::tls : Type::authorities};
    }

    std::string verb_;
    Token noun_;
    Parameters parameters_;
    bool has_name_ = false;
};

}  // namespace

Parsed<Command> parse(std::string_view text) {
    if (text.size() > max_command_length) {
        return malformed({},
                         fmt::format("A command may hold {} bytes at most.", max_command_length));
    }
    auto tokens = tokenize(text);
    if (!tokens) {
        return failure_of(tokens);
    }
    if (const auto named = read_command_name(*tokens); !named) {
        return failure_of(named);
    }
    return CommandParser{std::move(*tokens)}.parse();
}

}  // namespace quoin::admin::mqsc
