// SET, DELETE and DISPLAY AUTHREC, and DISPLAY ENTAUTH, AUTHSERV and ACCESS.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "admin/mqsc/phrase.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Kind;
using security::Authority;
using security::Entity;
using security::ObjectType;

class AuthorityParser {
public:
    explicit AuthorityParser(Phrase& phrase) : phrase_(phrase), parameters_(phrase.parameters) {}

    AuthorityCommand read() {
        const std::string_view noun = phrase_.noun.keyword;
        parameters_.expect_bare(phrase_.noun);
        if (noun == "ACCESS") {
            return read_access();
        }
        if (noun == "AUTHSERV") {
            return DisplayAuthorityService{take_attributes(Kind::authority_service)};
        }
        // There is only one component to choose from.
        parameters_.take_name("SERVCOMP");
        if (noun == "ENTAUTH") {
            return DisplayEntityAuthority{take_profile("OBJNAME"), require_entity(),
                                          take_attributes(Kind::entity_authority)};
        }
        if (phrase_.verb == "DISPLAY") {
            return read_display();
        }
        if (phrase_.verb == "DELETE") {
            return read_delete();
        }
        return SetAuthority{take_profile("PROFILE"),
                            {require_entity()},
                            take_authorities("AUTHADD"),
                            take_authorities("AUTHRMV")};
    }

private:
    DeleteAuthority read_delete() {
        DeleteAuthority deletion{take_profile("PROFILE"), {require_entity()}};
        // These may lie on other queue managers, so IBM MQ does not look for them.
        const ObjectType type = deletion.profile.type;
        deletion.ignores_state = parameters_.take_choice("IGNSTATE", {"YES", "NO"}) == "YES" ||
                                 type == ObjectType::queue || type == ObjectType::topic;
        return deletion;
    }

    DisplayAuthorityRecords read_display() {
        using Match = DisplayAuthorityRecords::Match;
        DisplayAuthorityRecords display{parameters_.take_name("PROFILE"), take_type(),
                                        take_entity()};
        const auto match = parameters_.take_choice("MATCH", {"PROFILE", "EXACT", "MEMBERSHIP"});
        if (match == "EXACT" || match == "MEMBERSHIP") {
            display.match = match == "EXACT" ? Match::exact : Match::membership;
        }
        display.attributes = take_attributes(Kind::authority_record);
        return display;
    }

    ExplainAccess read_access() {
        ExplainAccess explain;
        const bool is_of_partner = parameters_.peek("QMNAME") != nullptr;
        if (is_of_partner) {
            explain.queue_manager = parameters_.take_name("QMNAME").value_or("");
        } else {
            require("PRINCIPAL");
            explain.user = parameters_.take_name("PRINCIPAL").value_or("");
        }
        if (is_of_partner || parameters_.peek("ADDRESS") != nullptr) {
            require("CHANNEL");
        }
        explain.channel = parameters_.take_name("CHANNEL").value_or("");
        explain.address = parameters_.take_name("ADDRESS").value_or("127.0.0.1");
        if (std::ranges::any_of(Words{"OBJTYPE", "OBJNAME", "TOPICSTR", "AUTHLIST"},
                                [&](auto word) { return parameters_.peek(word) != nullptr; })) {
            require("OBJTYPE");
            require("AUTHLIST");
        }
        const std::optional<ObjectType> type = take_type();
        std::string name = parameters_.take_name("OBJNAME").value_or("");
        if (type) {
            explain.object = {*type, std::move(name)};
        }
        explain.topic_string = parameters_.take_name("TOPICSTR").value_or("");
        explain.wanted = take_authorities("AUTHLIST");
        return explain;
    }

    void require(std::string_view keyword) {
        if (parameters_.peek(keyword) == nullptr) {
            complain_of(keyword);
        }
    }

    void complain_of(std::string_view lack) {
        parameters_.reject_as_incomplete(
            phrase_.noun.span,
            fmt::format("{} {} needs {}.", phrase_.verb, phrase_.noun.keyword, lack));
    }

    std::optional<ObjectType> take_type() {
        Words words;
        for (const ObjectType type : security::all_object_types()) {
            words.push_back(word_of(type));
        }
        return security::object_type_named(parameters_.take_choice("OBJTYPE", words));
    }

    security::Profile take_profile(std::string_view keyword) {
        require("OBJTYPE");
        const ObjectType type = take_type().value_or(ObjectType::queue_manager);
        if (type != ObjectType::queue_manager) {
            require(keyword);
        }
        std::string name = parameters_.take_name(keyword).value_or("");
        // IBM MQ on Windows dumps it so.
        return {type, name == "@CLASS" ? std::string{security::class_profile} : std::move(name)};
    }

    std::optional<Entity> take_entity() {
        const Token* token =
            parameters_.take({"PRINCIPAL", "GROUP"}, "PRINCIPAL( name ) | GROUP( name )");
        const Item* item = token == nullptr ? nullptr : parameters_.only_item(*token);
        if (item == nullptr) {
            return std::nullopt;
        }
        return Entity{token->keyword == "GROUP" ? Entity::Type::group : Entity::Type::principal,
                      parameters_.text_of(*item)};
    }

    Entity require_entity() {
        std::optional<Entity> entity = take_entity();
        if (!entity) {
            complain_of("PRINCIPAL or GROUP");
        }
        return entity.value_or(Entity{});
    }

    std::vector<Authority> take_authorities(std::string_view keyword) {
        Words words;
        for (const Authority authority : security::all_authorities()) {
            words.push_back(word_of(authority));
        }
        const Token* token =
            parameters_.take({keyword}, fmt::format("{}( {}, ... )", keyword, alternatives(words)));
        if (token == nullptr) {
            return {};
        }
        if (token->items.empty()) {
            parameters_.only_item(*token);
        }
        std::vector<Authority> taken;
        for (const Item& item : token->items) {
            if (const auto authority = security::authority_named(item.text)) {
                taken.push_back(*authority);
            } else {
                parameters_.reject(item.span,
                                   "There is no such authority." + suggestion(item.text, words));
            }
        }
        return taken;
    }

    std::vector<objects::Selector> take_attributes(Kind kind) {
        const bool takes_all = !parameters_.take_flag({"ALL"}).empty();
        std::vector<objects::Selector> selectors;
        for (const objects::Attribute& attribute : objects::attributes_of(kind).subspan(1)) {
            if (!parameters_.take_flag({attribute.keyword}).empty() || takes_all) {
                selectors.push_back(attribute.selector);
            }
        }
        return selectors;
    }

    Phrase& phrase_;
    Parameters& parameters_;
};

}  // namespace

Command parse_authority_command(Phrase& phrase) {
    return AuthorityParser{phrase}.read();
}

}  // namespace quoin::admin::mqsc
