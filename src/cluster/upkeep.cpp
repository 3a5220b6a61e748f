// What time does to a repository, and what an administrator can.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "cluster/repository.hpp"

namespace quoin::cluster {
namespace {

/// Subscriptions come and go far too often for each to be remembered for months.
constexpr std::chrono::hours ended_subscription_age{1};

std::vector<Key> keys_where(const Table& table, auto condition) {
    std::vector<Key> keys;
    for (const auto& [key, entry] : table.all()) {
        if (condition(entry)) {
            keys.push_back(key);
        }
    }
    return keys;
}

template <typename Map>
std::vector<typename Map::key_type> keys_of(const Map& map) {
    std::vector<typename Map::key_type> keys;
    keys.reserve(map.size());
    for (const auto& each : map) {
        keys.push_back(each.first);
    }
    return keys;
}

/// By its owner's clock, unless that is ahead.
WallTime issue_time_of(const Entry& entry) {
    if (entry.record.is_provisional()) {
        return entry.updated;
    }
    const Version issued = std::min(entry.record.version, version_at(entry.updated));
    return WallTime{WallTime::duration{static_cast<std::int64_t>(issued)}};
}

}  // namespace

/// Says whether another member's record has expired.
bool Repository::age(const Key& key) {
    Entry& entry = *state_.table.find(key);
    const WallTime now = clock_();
    if (entry.record.is_withdrawn) {
        if (now - entry.updated >=
            (key.subject == Subject::subscription ? ended_subscription_age : expiry_age)) {
            drop(key);
        }
        return false;
    }
    const auto age = now - issue_time_of(entry);
    if (key.owner == self_) {
        if (age >= renewal_age) {
            issue(entry.record);
        }
        return false;
    }
    // Its channel speaks for all of a member's records.
    const bool has_expired = age >= expiry_age;
    if (key.subject == Subject::channel &&
        (has_expired || (age >= overdue_age && !std::exchange(entry.is_overdue, true)))) {
        diagnostics_.warning(fmt::format(
            "AMQ9456W: Cluster {} has had no word of {} for {} days; its records {} after {}",
            state_.cluster.view(), key.owner.id.view(),
            std::chrono::floor<std::chrono::days>(age).count(),
            has_expired ? "have expired" : "will expire", expiry_age.count()));
    }
    if (has_expired) {
        drop(key);
    }
    return has_expired;
}

void Repository::sweep() {
    bool has_lost_any = false;
    for (const Key& key : keys_of(table().all())) {
        has_lost_any = age(key) || has_lost_any;
    }
    review();
    for (const QueueManagerName& name : keys_of(state_.correspondents)) {
        Correspondent& correspondent = state_.correspondents.at(name);
        correspondent.mend_count = 0;
        if (!correspondent.is_trusted && channel_of(name) == nullptr) {
            state_.forget_correspondent(name);
        } else if (std::exchange(correspondent.is_out_of_step, false) ||
                   // It may be this machine's clock that is at fault.
                   (has_lost_any && correspondent.is_upstream)) {
            start_afresh(name, Ways::both);
        }
    }
    drop_idle_questions(most_idle_questions, overdue_age);
}

/// Of the questions about names that nothing has, keeps only the newest.
void Repository::drop_idle_questions(std::size_t most, WallTime::duration longest) {
    std::vector<Question> idle;
    for (const auto& [change, question] : state_.questions.log()) {
        if (std::ranges::all_of(table().about(question->name),
                                [](const Entry* each) { return each->record.is_withdrawn; })) {
            idle.push_back(*question);
        }
    }
    const WallTime now = clock_();
    std::size_t dropped = 0;
    while (dropped < idle.size() &&
           (idle.size() - dropped > most || now - idle[dropped].asked >= longest)) {
        state_.forget_question(idle[dropped++].name);
    }
    if (dropped > 0) {
        start_afresh_with_all(Ways::one);
    }
}

/// A publication does not wait for a repository, so topics and subscriptions stay until the
/// retelling has shown which are real.
void Repository::forget_what_was_learnt(bool forgets_repositories) {
    std::set<QueueManagerName> owners;
    for (const Subject subject : {Subject::topic, Subject::subscription}) {
        for (const Entry* entry : table().starting_with(subject, {})) {
            owners.insert(entry->record.key.owner.name);
        }
    }
    for (const Name& name : keys_of(state_.questions.all())) {
        state_.forget_question(name);
    }
    for (const Key& key :
         keys_where(table(), [&](const Entry& each) { return each.record.key.owner != self_; })) {
        Entry& entry = *state_.table.find(key);
        if (key.subject == Subject::topic || key.subject == Subject::subscription) {
            entry.is_doubted = has_doubts_ = true;
            if (!entry.record.is_withdrawn) {
                ask_about(entry.record);
            }
        } else if (key.subject == Subject::channel && !entry.record.is_withdrawn &&
                   (owners.contains(key.owner.name) ||
                    (!forgets_repositories && entry.record.is_of_full_repository()))) {
            ask_about(entry.record);
        } else {
            drop(key);
        }
    }
}

void Repository::drop_doubted() {
    if (std::exchange(has_doubts_, false)) {
        for (const Key& key : keys_where(table(), std::mem_fn(&Entry::is_doubted))) {
            drop(key);
        }
    }
}

void Repository::refresh(bool forgets_repositories) {
    // A full repository keeps what it has, since others depend on it. Each owner corrects its own.
    if (!standing().is_full) {
        forget_what_was_learnt(forgets_repositories);
    }
    if (!standing().is_member) {
        drop_doubted();
    }
    for (const QueueManagerName& name : keys_of(state_.correspondents)) {
        Correspondent& correspondent = state_.correspondents.at(name);
        correspondent.certificate.clear();
        correspondent.is_retelling = false;
        if (forgets_repositories) {
            state_.forget_correspondent(name);
        }
    }
    if (forgets_repositories) {
        state_.standing.introductions.clear();
        state_.save_standing();
    }
    for (const Key& key : keys_where(table(), [&](const Entry& each) {
             return each.record.key.owner == self_ && !each.record.is_withdrawn;
         })) {
        issue(state_.table.find(key)->record);
    }
    review();
    start_afresh_with_all(Ways::both);
}

void Repository::expel(const Member& member, bool removes_queues) {
    for (const Key& key : keys_where(table(), [&](const Entry& each) {
             const Key& its = each.record.key;
             return its.owner == member && !each.record.is_withdrawn &&
                    (removes_queues || its.subject == Subject::channel ||
                     its.subject == Subject::subscription);
         })) {
        // Others may have had a version that never came here. What its owner issues later is newer.
        const Version version =
            std::max(version_after(state_.table.find(key)->record.version), version_at(clock_()));
        enter({.key = key, .version = version, .is_withdrawn = true}, self_.name);
    }
    if (const auto known = state_.correspondents.find(member.name);
        known != state_.correspondents.end() && known->second.id == member.id &&
        !is_pointed_at(member.name)) {
        state_.forget_correspondent(member.name);
    }
    review();
}

}  // namespace quoin::cluster
