#include "engine/topics/topic_objects.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/put_rules.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Family;

constexpr std::string_view base_topic = "SYSTEM.BASE.TOPIC";

std::string_view string_of(const Definition& topic) {
    return topic.text(MQCA_TOPIC_STRING);
}

Definition first_base_topic() {
    const std::vector<Definition> all = objects::system_objects_after(0);
    return *std::ranges::find(all, base_topic, &Definition::name);
}

}  // namespace

bool has_place_in_tree(const Definition& topic) {
    return !string_of(topic).empty() || topic.name() == base_topic;
}

const Definition& TopicRules::source_of(objects::Selector selector) const {
    // Every attribute that is inherited starts as ASPARENT, or blank.
    const objects::Attribute& attribute = *objects::find_attribute(objects::Kind::topic, selector);
    const objects::Value as_parent = objects::value_of(attribute, attribute.initial);
    return **std::find_if(ancestry_.rbegin(), ancestry_.rend() - 1, [&](const Definition* topic) {
        return topic->value(selector) != as_parent;
    });
}

std::optional<std::int32_t> TopicRules::expiry_cap() const {
    std::int32_t cap = MQCEX_AS_PARENT;
    for (auto next = ancestry_.rbegin(); next != ancestry_.rend() && cap == MQCEX_AS_PARENT;
         ++next) {
        cap = expiry_cap_in(**next);
    }
    return cap > 0 ? std::optional{cap} : std::nullopt;
}

Outcome<void> TopicRules::check(objects::Selector selector, std::int32_t forbidding,
                                std::string_view allowing, Reason reason) const {
    const Definition& source = source_of(selector);
    if (source.integer(selector) != forbidding) {
        return {};
    }
    const objects::Attribute& attribute = *objects::find_attribute(source.kind(), selector);
    return refuse(reason, fmt::format("topic object {0} has {1}({2}); allow it with ALTER "
                                      "TOPIC('{0}') {1}({3})",
                                      source.name(), attribute.keyword,
                                      attribute.word_of(forbidding).value_or(""), allowing));
}

TopicObjects::TopicObjects(const Directory& directory)
    : directory_(directory), last_resort_(first_base_topic()) {
    for (const std::string_view name : directory.names(Family::topic, {})) {
        note(*directory.find(Family::topic, name));
    }
}

Outcome<void> TopicObjects::check(const Definition& topic) const {
    const std::string_view text = string_of(topic);
    if (const Definition* old = directory_.find(Family::topic, topic.name())) {
        if (string_of(*old) == text) {
            return {};
        }
        return refuse(Reason::topic_not_alterable,
                      fmt::format("TOPICSTR cannot change from '{}'; delete {} and define it again",
                                  string_of(*old), topic.name()));
    }
    if (text.empty()) {
        return topic.name().starts_with("SYSTEM.")
                   ? Outcome<void>{}
                   : refuse(Reason::topic_string_error, "a topic needs a TOPICSTR");
    }
    if (const auto other = by_string_.find(text); other != by_string_.end()) {
        return refuse(Reason::object_already_exists,
                      fmt::format("topic {} has that TOPICSTR already", other->second.name()));
    }
    return {};
}

void TopicObjects::note(const Definition& topic) {
    if (has_place_in_tree(topic)) {
        by_string_.insert_or_assign(std::string{string_of(topic)}, topic);
    }
}

void TopicObjects::forget(const Definition& topic) {
    if (has_place_in_tree(topic)) {
        by_string_.erase(std::string{string_of(topic)});
    }
}

void TopicObjects::adopt(const Definition& topic) {
    if (directory_.find(Family::topic, topic.name()) != nullptr) {
        return;
    }
    const auto [place, is_new] = adopted_by_name_.try_emplace(std::string{topic.name()}, topic);
    Definition& adopted = place->second;
    if (is_new) {
        adopted_by_string_.try_emplace(string_of(adopted), &adopted);
    } else if (string_of(adopted) == string_of(topic) &&
               adopted.integer(MQIA_INHIBIT_PUB) == MQTA_PUB_INHIBITED) {
        // Publishing stops only when every host has disabled it.
        adopted.set(MQIA_INHIBIT_PUB, topic.value(MQIA_INHIBIT_PUB));
    }
}

void TopicObjects::forget_adopted() {
    adopted_by_string_.clear();
    adopted_by_name_.clear();
}

const Definition* TopicObjects::named(std::string_view name) const {
    if (const Definition* own = directory_.find(Family::topic, name)) {
        return own;
    }
    const auto adopted = adopted_by_name_.find(name);
    return adopted != adopted_by_name_.end() ? &adopted->second : nullptr;
}

const Definition* TopicObjects::at(std::string_view topic) const {
    if (const auto own = by_string_.find(topic); own != by_string_.end()) {
        return &own->second;
    }
    const auto adopted = adopted_by_string_.find(topic);
    return adopted != adopted_by_string_.end() ? adopted->second : nullptr;
}

std::set<std::string> TopicObjects::strings() const {
    std::set<std::string> all;
    for (const auto& [text, topic] : by_string_) {
        all.insert(text);
    }
    for (const auto& [text, topic] : adopted_by_string_) {
        all.emplace(text);
    }
    return all;
}

TopicRules TopicObjects::rules_for(std::string_view topic) const {
    TopicRules rules;
    rules.ancestry_.push_back(&last_resort_);
    const auto inherit = [&](std::size_t size, std::size_t depth) {
        if (const Definition* found = at(topic.substr(0, size))) {
            rules.ancestry_.push_back(found);
            if (found->integer(MQIA_WILDCARD_OPERATION) == MQTA_BLOCK) {
                rules.blocked_depth_ = depth;
            }
        }
    };
    inherit(0, 0);
    std::size_t size = 0;
    std::size_t depth = 0;
    for (const std::string_view level : levels_of(topic)) {
        size += level.size() + (depth++ > 0 ? 1 : 0);
        if (size > 0) {
            inherit(size, depth);
        }
    }
    return rules;
}

Outcome<std::string> TopicObjects::resolve(std::string_view object,
                                           std::string_view topic_string) const {
    std::string full;
    if (const Definition* topic = named(object)) {
        full = string_of(*topic);
    } else if (!object.empty()) {
        return refuse(Reason::unknown_object_name,
                      fmt::format("there is no topic object {0}, and names are case-sensitive; "
                                  "make it with DEFINE TOPIC('{0}') TOPICSTR(string)",
                                  object));
    } else if (topic_string.empty()) {
        return refuse(Reason::unknown_object_name,
                      "neither a topic object nor a topic string was given");
    }
    full += full.empty() || topic_string.empty() ? "" : "/";
    full += topic_string;
    if (!is_topic_string(full)) {
        return refuse(Reason::topic_string_error,
                      fmt::format("the full topic string has {} bytes, and must have from 1 to {}, "
                                  "none of them NUL",
                                  full.size(), longest_topic_string));
    }
    return full;
}

}  // namespace quoin::engine
