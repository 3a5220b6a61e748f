// The authority records, kept in step with the store, and what each kind of access needs of them.
// A change takes effect at once; confirm it only when it is durable.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "engine/authority/known_users.hpp"
#include "objects/attribute.hpp"
#include "security/authority_table.hpp"
#include "security/authorization.hpp"

namespace quoin::store {
class Transaction;
}

namespace quoin::engine {

struct Core;

/// Unset for a family whose members have no authority records.
std::optional<security::ObjectType> object_type_of(objects::Family family);

/// What an application asks to do with an object.
struct Access {
    security::Profile object;
    security::Authorities wanted;
    /// For a topic, what follows the topic string of the object, whose name may then be blank.
    std::string topic_string = {};
    /// For a queue, whose it is.
    QueueManagerName queue_manager = {};
};

class AuthorityService {
public:
    explicit AuthorityService(Core& core);

    Result<void> load();

    [[nodiscard]] const security::AuthorityTable& table() const { return table_; }
    [[nodiscard]] KnownUsers& users() { return users_; }

    /// Adds or replaces records. Refusal: `q_space_not_available`, only if one of them is new.
    Outcome<void> set(std::span<const security::AuthorityRecord> records);
    void remove(const security::Profile& profile, std::span<const security::Entity> entities);

    /// Removes the records of an object, in the transaction that deletes it.
    void forget(const security::Profile& object, store::Transaction& deletion);

    /// Gives whoever has made an object every authority on it.
    void reward_creator(const security::Identity& user, const security::Profile& object);

    /// Gives authority on a queue until it is deleted, or the queue manager ends.
    void lend(const security::Identity& user, std::string_view queue, security::Authorities lent);
    void end_loans(std::string_view queue);

    /// Refuses, as an open would, if there is no such object.
    [[nodiscard]] Outcome<std::vector<security::Need>> needs_of(const security::Identity& user,
                                                                const Access& access) const;

    /// Of the queue, which need not exist, if `queue_manager` is this one under any name. For
    /// another, authority on the first definition on the way there will do, and so will that on its
    /// RQMNAME.
    [[nodiscard]] security::Need need_of_queue(const security::Identity& user,
                                               std::string_view queue,
                                               const QueueManagerName& queue_manager,
                                               security::Authorities wanted) const;

    /// `topic` is a full topic string, with no wildcard.
    [[nodiscard]] security::Need need_of_topic(const security::Identity& user,
                                               std::string_view topic,
                                               security::Authorities wanted) const;

    /// Whether there is such an object. Any remote queue manager may exist.
    [[nodiscard]] bool exists(const security::Profile& object) const;

    /// For a refusal that no channel will log.
    void log(std::string_view what, const Refusal& refusal) const;

private:
    void save(std::span<const security::AuthorityRecord> records);

    Core& core_;
    security::AuthorityTable table_;
    KnownUsers users_;
};

}  // namespace quoin::engine
