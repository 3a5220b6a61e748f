#include "security/authorization.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include "base/names.hpp"
#include "security/authority_table.hpp"

namespace quoin::security {
namespace {

std::vector<Profile> objects_of(const Need& need) {
    if (!need.topic) {
        return {need.object};
    }
    std::vector<Profile> objects;
    for (const std::string& name : need.topic->objects) {
        objects.push_back({ObjectType::topic, name});
    }
    return objects;
}

Authorities missing(const AuthorityTable& table, const Need& need) {
    if (need.user->is_administrator) {
        return {};
    }
    const std::vector<Entity> entities = entities_of(*need.user);
    Authorities held;
    for (const Profile& object : objects_of(need)) {
        held |= table.held(entities, object);
    }
    if (held.has(Authority::subscribe)) {
        held |= {Authority::resume};
    }
    // IBM's Java client looks there before each MQPUT1, and fails the put if it may not.
    if (need.object.type == ObjectType::queue &&
        need.object.name == "SYSTEM.PROTECTION.POLICY.QUEUE") {
        held |= {Authority::browse};
    }
    return need.wanted - held;
}

std::string in_quotes(std::string_view text) {
    std::string spelled = "'";
    for (const char letter : text) {
        spelled.append(letter == '\'' ? 2 : 1, letter);
    }
    return spelled + '\'';
}

/// Whether the text comes through the log and MQSC unchanged.
bool can_be_quoted(std::string_view text) {
    return !text.empty() && !text.ends_with(' ') &&
           std::ranges::none_of(text,
                                [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
}

std::string subject_of(const Need& need) {
    if (need.topic) {
        return "topic string " + in_quotes(need.topic->text);
    }
    const std::string_view noun = noun_of(need.object.type);
    if (need.object.name == class_profile) {
        return fmt::format("objects of type {}", word_of(need.object.type));
    }
    return need.object.type == ObjectType::queue_manager
               ? "the queue manager"
               : fmt::format("{} {}", noun, in_quotes(need.object.name));
}

/// The records that count for the user.
std::vector<std::string> grounds_of(const AuthorityTable& table, const Need& need) {
    const std::vector<Entity> entities = entities_of(*need.user);
    std::vector<std::string> grounds;
    for (const Profile& object : objects_of(need)) {
        for (const auto& [profile, entity, authorities] : table.deciding(entities, object)) {
            std::string ground = fmt::format("profile {} gives {} {} {}", in_quotes(profile.name),
                                             entity.type == Entity::Type::group ? "group" : "user",
                                             in_quotes(entity.name), words_of(authorities));
            if (std::ranges::count(grounds, ground) == 0) {
                grounds.push_back(std::move(ground));
            }
        }
    }
    return grounds;
}

std::string complaint(const AuthorityTable& table, const Need& need, Authorities lacked) {
    const std::vector<std::string> grounds = grounds_of(table, need);
    return fmt::format("user {} lacks {} on {}: {}", in_quotes(need.user->user), words_of(lacked),
                       subject_of(need),
                       grounds.empty() ? "no authority record matches, for the user or its groups"
                                       : fmt::to_string(fmt::join(grounds, " and ")));
}

/// Readable, and told apart by a checksum from those of other topic strings.
std::string object_name_for(std::string_view topic) {
    std::uint32_t checksum = 2166136261U;
    std::string stem;
    for (const char& letter : topic) {
        checksum = (checksum ^ static_cast<unsigned char>(letter)) * 16777619U;
        stem += is_valid_name({&letter, 1}) ? letter : '_';
    }
    return fmt::format("TOPIC.{:.33}.{:08X}", stem, checksum);
}

/// A new record hides the generic one that the user had, so it repeats what that gave.
std::string grant(const AuthorityTable& table, const Entity& user, const Profile& object,
                  Authorities lacked) {
    for (const AuthorityRecord& hidden : table.deciding({&user, 1}, object)) {
        lacked |= hidden.profile == object ? Authorities{} : hidden.authorities;
    }
    return fmt::format("SET AUTHREC PROFILE({}) OBJTYPE({}) PRINCIPAL({}) AUTHADD({})",
                       in_quotes(object.name), word_of(object.type), in_quotes(user.name),
                       words_of(lacked));
}

std::string remedy(const AuthorityTable& table, const Need& need, Authorities lacked) {
    const Entity user{Entity::Type::principal, need.user->user};
    if (!can_be_quoted(user.name)) {
        return "give it a user whose name a record can hold";
    }
    if (!need.topic) {
        return grant(table, user, need.object, lacked);
    }
    const TopicPlace& topic = *need.topic;
    if (topic.has_own_object) {
        return grant(table, user, {ObjectType::topic, topic.objects.front()}, lacked);
    }
    if (!can_be_quoted(topic.text)) {
        return "use a topic string that a topic object can hold";
    }
    // Authority on an object further up would open the topics beside this one too.
    const Profile object{ObjectType::topic, object_name_for(topic.text)};
    return fmt::format("DEFINE TOPIC({}) TOPICSTR({}), then {}", in_quotes(object.name),
                       in_quotes(topic.text), grant(table, user, object, lacked));
}

std::string_view message_id(const Need& need, Authorities lacked) {
    if (need.topic) {
        return "AMQ8009W";
    }
    return lacked == Authorities{Authority::display} ? "AMQ8245W" : "AMQ8077W";
}

}  // namespace

Need need_of_queue_manager(const Identity& user, Authorities wanted) {
    return {&user, {ObjectType::queue_manager, std::string{own_profile}}, wanted};
}

bool is_met(const AuthorityTable& table, const Need& need) {
    return missing(table, need).empty();
}

Outcome<void> authorize(const AuthorityTable& table, std::span<const Need> needs) {
    std::string_view id;
    std::vector<std::string> complaints;
    std::vector<std::string> remedies;
    for (const Need& need : needs) {
        if (const Authorities lacked = missing(table, need); !lacked.empty()) {
            id = id.empty() ? message_id(need, lacked) : id;
            complaints.push_back(complaint(table, need, lacked));
            remedies.push_back(remedy(table, need, lacked));
        }
    }
    if (complaints.empty()) {
        return {};
    }
    return refuse(Reason::not_authorized,
                  fmt::format("{}: {}; to allow it: {}", id, fmt::join(complaints, "; "),
                              fmt::join(remedies, ", then ")));
}

Finding explain(const AuthorityTable& table, const Need& need) {
    if (const Outcome<void> verdict = authorize(table, {&need, 1}); !verdict) {
        return {false, verdict.error().explanation};
    }
    std::vector<std::string> grounds = grounds_of(table, need);
    if (need.user->is_administrator) {
        grounds = {"it is an administrator"};
    } else if (grounds.empty()) {
        grounds = {"the queue was made for it"};
    }
    return {true,
            fmt::format("user {} has {} on {}: {}", in_quotes(need.user->user),
                        words_of(need.wanted), subject_of(need), fmt::join(grounds, " and "))};
}

}  // namespace quoin::security
