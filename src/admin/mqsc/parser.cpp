#include "admin/mqsc/parser.hpp"

#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "admin/mqsc/phrase.hpp"
#include "admin/mqsc/status_parser.hpp"
#include "admin/script.hpp"
#include "base/result.hpp"

namespace quoin::admin::mqsc {
namespace {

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

Command read_command(Phrase& phrase) {
    const std::string_view verb = phrase.verb;
    const std::string_view noun = phrase.noun.keyword;
    if (auto status = parse_status_display(phrase)) {
        return std::move(*status);
    }
    if (auto command = parse_cluster_command(phrase)) {
        return std::move(*command);
    }
    if (noun == "TRIGGER") {
        return ExplainTriggering{
            {objects::Family::queue, objects::Kind::local_queue, phrase.read_name()}};
    }
    if (has({"ACCESS", "AUTHREC", "AUTHSERV", "ENTAUTH"}, noun)) {
        return parse_authority_command(phrase);
    }
    if (noun == "CHLAUTH") {
        return parse_channel_rule_command(phrase);
    }
    if (verb == "SET" && noun == "POLICY") {
        return parse_set_policy(phrase);
    }
    if (has({"ALTER", "CLEAR", "DEFINE", "DELETE", "DISPLAY"}, verb)) {
        auto subject = subject_named(noun);
        return subject ? parse_object_command(std::move(*subject), phrase) : phrase.unsupported();
    }
    return has({"CHANNEL", "CMDSERV", "CONN", "LISTENER", "SERVICE"}, noun)
               ? parse_control(phrase)
               : parse_maintenance(phrase);
}

bool takes_name(std::string_view noun) {
    return !has({"ACCESS", "AUTHREC", "AUTHSERV", "CHINIT", "CMDSERV", "ENTAUTH", "LOG", "PUBSUB",
                 "QMGR", "QMSTATUS", "SECURITY"},
                noun);
}

bool can_be_scripted(std::string_view noun) {
    return has(nouns_of("ALTER"), noun) || has(nouns_of("SET"), noun) || noun == "QUEUE";
}

Parsed<Command> parse_phrase(std::vector<Token> tokens, Form* form) {
    const std::string name = tokens[0].keyword + ' ' + tokens[1].keyword;
    Phrase phrase{
        std::move(tokens[0].keyword),
        std::move(tokens[1]),
        {name,
         {std::make_move_iterator(tokens.begin() + 2), std::make_move_iterator(tokens.end())}}};
    if (form != nullptr && phrase.verb == "DISPLAY" && can_be_scripted(phrase.noun.keyword) &&
        phrase.parameters.peek("SCRIPT") != nullptr) {
        *form = phrase.parameters.take_choice("SCRIPT", {"BRIEF", "FULL"}) == "FULL"
                    ? Form::full_script
                    : Form::brief_script;
    }
    Command command = read_command(phrase);
    if (auto finished = phrase.parameters.finish(); !finished) {
        finished.error().command += takes_name(phrase.noun.keyword) ? "( name )" : "";
        return failure_of(finished);
    }
    return command;
}

}  // namespace

Parsed<Command> parse(std::string_view text, Form* form) {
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
    return parse_phrase(std::move(*tokens), form);
}

}  // namespace quoin::admin::mqsc
