// The commands about authority records and channel authentication records.

#include <algorithm>
#include <utility>

#include "admin/pcf/readers.hpp"
#include "admin/pcf/values.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Kind;
using security::Authority;
using security::Entity;
using security::ObjectType;

std::optional<ObjectType> take_object_type(Parameters& parameters) {
    parameters.require(MQIACF_OBJECT_TYPE, MQRCCF_OBJECT_TYPE_MISSING);
    const std::int32_t number = parameters.take_integer(MQIACF_OBJECT_TYPE).value_or(MQOT_ALL);
    for (const ObjectType type : security::all_object_types()) {
        if (static_cast<std::int32_t>(type) == number) {
            return type;
        }
    }
    if (number != MQOT_ALL) {
        parameters.reject(MQRC_OBJECT_TYPE_ERROR, MQIACF_OBJECT_TYPE);
    }
    return std::nullopt;
}

security::Profile take_profile(Selector name, Parameters& parameters) {
    // There is only one component to choose from.
    parameters.take_text(MQCACF_SERVICE_COMPONENT);
    const std::optional<ObjectType> type = take_object_type(parameters);
    if (!type) {
        parameters.reject(MQRC_OBJECT_TYPE_ERROR, MQIACF_OBJECT_TYPE);
    } else if (*type != ObjectType::queue_manager) {
        parameters.require(name, MQRCCF_PROFILE_NAME_MISSING);
    }
    return {type.value_or(ObjectType::queue), parameters.take_text(name).value_or("")};
}

std::vector<Entity> take_entities(Parameters& parameters) {
    std::vector<Entity> entities;
    for (const auto& [selector, type] :
         {std::pair{MQCACF_PRINCIPAL_ENTITY_NAMES, Entity::Type::principal},
          {MQCACF_GROUP_ENTITY_NAMES, Entity::Type::group}}) {
        for (std::string& name :
             parameters.take_texts(selector).value_or(std::vector<std::string>{})) {
            entities.push_back({type, std::move(name)});
        }
    }
    if (entities.empty()) {
        parameters.reject(MQRCCF_ENTITY_NAME_MISSING);
    }
    return entities;
}

std::optional<Entity> take_entity(Parameters& parameters) {
    std::string name = parameters.take_text(MQCACF_ENTITY_NAME).value_or("");
    if (name.empty()) {
        parameters.take_integer(MQIACF_ENTITY_TYPE);
        return std::nullopt;
    }
    parameters.require(MQIACF_ENTITY_TYPE, MQRCCF_ENTITY_TYPE_MISSING);
    const std::int32_t type = parameters.take_choice(
        MQIACF_ENTITY_TYPE,
        {static_cast<int>(Entity::Type::principal), static_cast<int>(Entity::Type::group)});
    return Entity{static_cast<Entity::Type>(type), std::move(name)};
}

std::vector<Authority> take_authorities(Selector selector, Parameters& parameters) {
    const auto known = security::all_authorities();
    std::vector<Authority> authorities;
    for (const std::int32_t number :
         parameters.take_integers(selector).value_or(std::vector<std::int32_t>{})) {
        const auto found = std::ranges::find(
            known, number, [](Authority each) { return static_cast<std::int32_t>(each); });
        if (found == known.end()) {
            parameters.reject(MQRCCF_AUTH_VALUE_ERROR, selector);
        } else {
            authorities.push_back(*found);
        }
    }
    return authorities;
}

/// Empty for all of them.
std::vector<Selector> take_attributes(Selector list, Parameters& parameters) {
    std::vector<Selector> asked = parameters.take_integers(list).value_or(std::vector<Selector>{});
    return std::ranges::count(asked, MQIACF_ALL) > 0 ? std::vector<Selector>{} : asked;
}

SetAuthority read_set_authority(Parameters& parameters) {
    SetAuthority set{take_profile(MQCACF_AUTH_PROFILE_NAME, parameters), take_entities(parameters),
                     take_authorities(MQIACF_AUTH_ADD_AUTHS, parameters),
                     take_authorities(MQIACF_AUTH_REMOVE_AUTHS, parameters)};
    if (set.added.empty() && set.removed.empty()) {
        parameters.reject(MQRCCF_AUTH_VALUE_MISSING);
    }
    return set;
}

DeleteAuthority read_delete_authority(Parameters& parameters) {
    DeleteAuthority deletion{take_profile(MQCACF_AUTH_PROFILE_NAME, parameters),
                             take_entities(parameters)};
    // These may lie on other queue managers, so IBM MQ does not look for them.
    const ObjectType type = deletion.profile.type;
    deletion.ignores_state = parameters.take_flag(MQIACF_IGNORE_STATE) ||
                             type == ObjectType::queue || type == ObjectType::topic;
    return deletion;
}

DisplayAuthorityRecords read_authority_inquiry(Parameters& parameters) {
    using Match = DisplayAuthorityRecords::Match;
    parameters.take_text(MQCACF_SERVICE_COMPONENT);
    parameters.require(MQIACF_AUTH_OPTIONS);
    const std::int32_t options = parameters.take_integer(MQIACF_AUTH_OPTIONS).value_or(0);
    DisplayAuthorityRecords display{parameters.take_text(MQCACF_AUTH_PROFILE_NAME),
                                    take_object_type(parameters), take_entity(parameters)};
    const bool is_wildcard = (options & MQAUTHOPT_NAME_AS_WILDCARD) != 0;
    if (display.profile == "" || (is_wildcard && display.profile == "*")) {
        display.profile.reset();
    } else if (is_wildcard && display.profile && display.profile->ends_with('*')) {
        parameters.reject(MQRCCF_PROFILE_NAME_ERROR, MQCACF_AUTH_PROFILE_NAME);
    }
    if ((options & MQAUTHOPT_ENTITY_SET) != 0 && display.entity) {
        display.match = Match::membership;
    } else if ((options & MQAUTHOPT_NAME_EXPLICIT) != 0) {
        display.match = Match::exact;
    }
    display.attributes = take_attributes(MQIACF_AUTH_PROFILE_ATTRS, parameters);
    return display;
}

DisplayEntityAuthority read_entity_inquiry(Parameters& parameters) {
    parameters.take_choice(MQIACF_AUTH_OPTIONS, {MQAUTHOPT_CUMULATIVE});
    std::optional<Entity> entity = take_entity(parameters);
    if (!entity) {
        parameters.reject(MQRCCF_ENTITY_NAME_MISSING);
    }
    return {take_profile(MQCACF_OBJECT_NAME, parameters), entity.value_or(Entity{}),
            take_attributes(MQIACF_AUTH_PROFILE_ATTRS, parameters)};
}

DisplayAuthorityService read_service_inquiry(Parameters& parameters) {
    parameters.take_text(MQCACF_SERVICE_COMPONENT);
    std::vector<Selector> asked = take_attributes(MQIACF_AUTH_SERVICE_ATTRS, parameters);
    if (asked.empty()) {
        asked = {MQIACF_INTERFACE_VERSION, MQIACF_USER_ID_SUPPORT};
    }
    return {std::move(asked)};
}

/// MQCAUT_ALL, if it is not given.
std::int32_t take_rule_type(Parameters& parameters) {
    return parameters.take_choice(
        MQIACF_CHLAUTH_TYPE,
        {MQCAUT_ALL, MQCAUT_BLOCKUSER, MQCAUT_BLOCKADDR, MQCAUT_SSLPEERMAP, MQCAUT_ADDRESSMAP,
         MQCAUT_USERMAP, MQCAUT_QMGRMAP},
        MQRCCF_CHLAUTH_TYPE_ERROR);
}

SetChannelRule read_set_rule(Parameters& parameters) {
    using enum SetChannelRule::Action;
    SetChannelRule set{parameters.require_text(MQCACH_CHANNEL_NAME), take_rule_type(parameters)};
    if (set.type == MQCAUT_ALL) {
        parameters.reject(MQRCCF_CHLAUTH_TYPE_ERROR, MQIACF_CHLAUTH_TYPE);
    }
    const std::int32_t action = parameters.take_choice(
        MQIACF_ACTION, {MQACT_ADD, MQACT_REPLACE, MQACT_REMOVE, MQACT_REMOVEALL},
        MQRCCF_CHLAUTH_ACTION_ERROR);
    if (action == MQACT_REMOVE || action == MQACT_REMOVEALL) {
        set.action = action == MQACT_REMOVE ? remove : remove_all;
    } else {
        set.action = action == MQACT_REPLACE ? replace : add;
    }
    set.assignments = take_assignments(Kind::channel_rule, parameters);
    return set;
}

Command read_rule_inquiry(Parameters& parameters) {
    using Match = DisplayChannelRules::Match;
    Display display =
        take_display(take_subject(Kind::channel_rule, MQCACH_CHANNEL_NAME, parameters),
                     MQIACF_CHLAUTH_ATTRS, parameters);
    const std::int32_t type = take_rule_type(parameters);
    const std::int32_t match = parameters.take_choice(
        MQIACH_MATCH, {MQMATCH_GENERIC, MQMATCH_EXACT, MQMATCH_ALL, MQMATCH_RUNCHECK},
        MQRCCF_WRONG_CHLAUTH_MATCH);
    if (match == MQMATCH_RUNCHECK) {
        if (type != MQCAUT_ALL || !display.filters.empty()) {
            parameters.reject(MQRCCF_WRONG_CHLAUTH_MATCH, MQIACH_MATCH);
        }
        return CheckChannelRules{
            .channel = std::exchange(display.subject.name, "*"),
            .address = parameters.take_text(MQCACH_CONNECTION_NAME).value_or(""),
            .user = parameters.take_text(MQCACH_CLIENT_USER_ID),
            .queue_manager = parameters.take_text(MQCA_REMOTE_Q_MGR_NAME),
            .subject = parameters.take_text(MQCACH_SSL_PEER_NAME).value_or(""),
            .issuer = parameters.take_text(MQCA_SSL_CERT_ISSUER_NAME).value_or(""),
            .display = std::move(display)};
    }
    DisplayChannelRules inquiry{.display = std::move(display)};
    if (match != MQMATCH_GENERIC) {
        inquiry.match = match == MQMATCH_ALL ? Match::all : Match::exact;
    }
    if (type != MQCAUT_ALL) {
        inquiry.type = type;
    }
    return inquiry;
}

}  // namespace

std::optional<Command> read_security_command(std::int32_t number, Parameters& parameters) {
    switch (number) {
        case MQCMD_SET_AUTH_REC:
            return AuthorityCommand{read_set_authority(parameters)};
        case MQCMD_DELETE_AUTH_REC:
            return AuthorityCommand{read_delete_authority(parameters)};
        case MQCMD_INQUIRE_AUTH_RECS:
            return AuthorityCommand{read_authority_inquiry(parameters)};
        case MQCMD_INQUIRE_ENTITY_AUTH:
            return AuthorityCommand{read_entity_inquiry(parameters)};
        case MQCMD_INQUIRE_AUTH_SERVICE:
            return AuthorityCommand{read_service_inquiry(parameters)};
        case MQCMD_SET_CHLAUTH_REC:
            return read_set_rule(parameters);
        case MQCMD_INQUIRE_CHLAUTH_RECS:
            return read_rule_inquiry(parameters);
        default:
            return std::nullopt;
    }
}

}  // namespace quoin::admin::pcf
