// What a member says of itself.

#include <algorithm>
#include <set>

#include <cmqc.h>
#include <cmqcfc.h>

#include "cluster/repository.hpp"

namespace quoin::cluster {
namespace {

Attributes with_standing(Attributes attributes, const Standing& standing) {
    for (const objects::Selector selector : {MQIACF_Q_MGR_TYPE, MQIACF_SUSPEND, MQCA_NAMES}) {
        attributes.erase(selector);
    }
    if (standing.is_suspended) {
        attributes.set(MQIACF_SUSPEND, MQSUS_YES);
    }
    if (standing.is_full) {
        std::set<std::string> partners;
        for (const auto& [channel, introduction] : standing.introductions) {
            partners.emplace(introduction.partner.view());
        }
        attributes.set(MQIACF_Q_MGR_TYPE, MQQMT_REPOSITORY);
        attributes.set(MQCA_NAMES, std::vector<std::string>{partners.begin(), partners.end()});
    }
    return attributes;
}

/// A change to what is not shared, as when a trigger disarms a queue, is no news to the cluster.
Attributes undated(Attributes attributes) {
    attributes.erase(MQCA_ALTERATION_DATE);
    attributes.erase(MQCA_ALTERATION_TIME);
    return attributes;
}

}  // namespace

void Repository::issue(Record record, Version after) {
    if (const Entry* old = state_.table.find(record.key)) {
        after = std::max(after, old->record.version);
    }
    record.version = std::max(version_after(after), version_at(clock_()));
    enter(std::move(record), {});
}

void Repository::set_role(bool is_member, bool is_full) {
    Standing& own = state_.standing;
    is_full = is_full && is_member;
    if (own.is_member == is_member && own.is_full == is_full) {
        return;
    }
    own.is_member = is_member;
    own.is_full = is_full;
    state_.save_standing();
    if (!is_member) {
        return;
    }
    // What it came to know as a full repository must be kept current too.
    for (const auto& [key, entry] : table().all()) {
        if (key.owner != self_ && !entry.record.is_withdrawn) {
            ask_about(entry.record);
        }
    }
    restate_channels();
    start_afresh_with_all(Ways::both);
}

void Repository::set_suspended(bool is_suspended, bool is_forced) {
    state_.standing.is_forced = is_suspended && (is_forced || standing().is_forced);
    state_.standing.is_suspended = is_suspended;
    state_.save_standing();
    restate_channels();
}

void Repository::restate_channels() {
    for (const std::string& name : declared(Subject::channel)) {
        declare(Subject::channel, name,
                state_.table.find({Subject::channel, name, self_})->record.attributes);
    }
}

void Repository::declare(Subject subject, std::string_view name, Attributes attributes) {
    Record record{.key = {subject, std::string{name}, self_},
                  .attributes = subject == Subject::channel
                                    ? with_standing(std::move(attributes), standing())
                                    : std::move(attributes)};
    const Entry* old = state_.table.find(record.key);
    if (old == nullptr || old->record.is_withdrawn ||
        undated(old->record.attributes) != undated(record.attributes)) {
        issue(std::move(record));
    }
}

void Repository::withdraw(Subject subject, std::string_view name) {
    Key key{subject, std::string{name}, self_};
    if (const Entry* old = state_.table.find(key); old != nullptr && !old->record.is_withdrawn) {
        issue({.key = std::move(key), .is_withdrawn = true});
    }
}

std::vector<std::string> Repository::declared(Subject subject) const {
    std::vector<std::string> names;
    for (const Entry* entry : table().starting_with(subject, {})) {
        if (entry->record.key.owner == self_) {
            names.push_back(entry->record.key.name);
        }
    }
    return names;
}

}  // namespace quoin::cluster
