// The TOPIC objects by their topic strings, and what each topic inherits from those above it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/directory.hpp"
#include "engine/topics/pattern.hpp"

namespace quoin::engine {

/// Several SYSTEM objects have no topic string, and only one of them stands for the root.
bool has_place_in_tree(const objects::Definition& topic);

/// The attributes in force at one topic. Valid until a TOPIC object changes.
class TopicRules {
public:
    /// The nearest object that does not leave the attribute to its parent.
    [[nodiscard]] const objects::Definition& source_of(objects::Selector selector) const;

    [[nodiscard]] std::int32_t integer(objects::Selector selector) const {
        return source_of(selector).integer(selector);
    }

    /// For PUBSCOPE or SUBSCOPE.
    [[nodiscard]] bool is_local(objects::Selector scope) const {
        return integer(scope) == MQSCOPE_QMGR;
    }

    /// The objects at and above the topic, from the root down. There is at least one.
    [[nodiscard]] const std::vector<const objects::Definition*>& ancestry() const {
        return ancestry_;
    }

    /// The CAPEXPRY in force, which an object may also give in its CUSTOM.
    [[nodiscard]] std::optional<std::int32_t> expiry_cap() const;

    /// Whether a WILDCARD(BLOCK) keeps this topic from a pattern that matches it.
    [[nodiscard]] bool blocks(const TopicPattern& pattern) const {
        return !pattern.is_literal() && pattern.root_depth() < blocked_depth_;
    }

    /// Refuses if the attribute has the value `forbidding`, and names the command that gives it
    /// `allowing`.
    [[nodiscard]] Outcome<void> check(objects::Selector selector, std::int32_t forbidding,
                                      std::string_view allowing, Reason reason) const;

private:
    friend class TopicObjects;

    std::vector<const objects::Definition*> ancestry_;
    std::size_t blocked_depth_ = 0;
};

class TopicObjects {
public:
    using ByString = std::map<std::string, objects::Definition, std::less<>>;

    explicit TopicObjects(const Directory& directory);

    /// Takes note of a definition that the directory is about to save, unless its topic string is
    /// missing, changed or another's.
    Outcome<void> admit(const objects::Definition& topic) {
        return check(topic).map([&] { note(topic); });
    }

    void forget(const objects::Definition& topic);

    /// Takes up another member's cluster topic. One that is defined here, or was adopted before,
    /// keeps its name and its topic string.
    void adopt(const objects::Definition& topic);
    void forget_adopted();

    /// Those that are defined here.
    [[nodiscard]] const ByString& by_string() const { return by_string_; }

    // The rest take in those that are adopted. A pointer is null if there is none.

    [[nodiscard]] const objects::Definition* named(std::string_view name) const;
    [[nodiscard]] const objects::Definition* at(std::string_view topic) const;
    /// In order.
    [[nodiscard]] std::set<std::string> strings() const;

    [[nodiscard]] TopicRules rules_for(std::string_view topic) const;

    /// The topic string of the object, a slash, and `topic_string`. Either may be blank.
    [[nodiscard]] Outcome<std::string> resolve(std::string_view object,
                                               std::string_view topic_string) const;

private:
    [[nodiscard]] Outcome<void> check(const objects::Definition& topic) const;
    void note(const objects::Definition& topic);

    const Directory& directory_;
    /// SYSTEM.BASE.TOPIC as it first was. It answers whatever the real one does not.
    objects::Definition last_resort_;
    ByString by_string_;
    std::map<std::string, objects::Definition, std::less<>> adopted_by_name_;
    std::map<std::string_view, const objects::Definition*> adopted_by_string_;
};

}  // namespace quoin::engine
