// Whom a repository trusts, and what it asks them.

#include "cluster/repository.hpp"

#include <algorithm>

#include <cmqc.h>
#include <fmt/core.h>

namespace quoin::cluster {

Repository::Repository(const ClusterName& cluster, const Member& self, Clock clock,
                       Diagnostics& diagnostics, Observer observer)
    : state_(cluster),
      self_(self),
      clock_(std::move(clock)),
      diagnostics_(diagnostics),
      observer_(std::move(observer)) {}

MemberId Repository::newest_id(const QueueManagerName& name) const {
    if (name == self_.name) {
        return self_.id;
    }
    MemberId newest;
    for (const Entry* channel : table().channels_of(name)) {
        newest = std::max(newest, channel->record.key.owner.id);
    }
    return newest;
}

bool Repository::is_superseded(const Member& member) const {
    return member.name == self_.name ? member.id != self_.id : member.id < newest_id(member.name);
}

/// Any of the newest namesake's will do, since they all say the same of their owner.
const Record* Repository::channel_of(const QueueManagerName& name) const {
    const MemberId newest = newest_id(name);
    for (const Entry* channel : table().channels_of(name)) {
        if (channel->record.key.owner.id == newest) {
            return &channel->record;
        }
    }
    return nullptr;
}

bool Repository::has_upstream() const {
    return std::ranges::any_of(state_.correspondents,
                               [](const auto& each) { return each.second.is_upstream; });
}

bool Repository::has_heard_from(const QueueManagerName& name) const {
    const auto found = state_.correspondents.find(name);
    return found != state_.correspondents.end() && found->second.letters_heard > 0;
}

bool Repository::is_pointed_at(const QueueManagerName& name) const {
    return std::ranges::any_of(standing().introductions,
                               [&](const auto& each) { return each.second.partner == name; });
}

std::string Repository::fault_of(const QueueManagerName& partner) const {
    const auto found = state_.correspondents.find(partner);
    const bool has_declined =
        found != state_.correspondents.end() && found->second.has_written && !found->second.is_full;
    if (!has_declined && partner != self_.name) {
        return {};
    }
    return fmt::format(
        "AMQ9427E: a CLUSSDR must point at another queue manager that is a full repository of "
        "cluster {0}, and this one leads to {1}, which is {2}",
        state_.cluster.view(), partner.view(),
        has_declined ? fmt::format("a partial one; point it at a full one, or at {}: ALTER QMGR "
                                   "REPOS('{}')",
                                   partner.view(), state_.cluster.view())
                     : "this one");
}

void Repository::warn_of_partial(const QueueManagerName& name) const {
    if (const std::string fault = fault_of(name); !fault.empty() && is_pointed_at(name)) {
        diagnostics_.error(fault);
    }
}

void Repository::introduce(const ChannelName& channel, Introduction introduction) {
    Introduction& known = state_.standing.introductions[channel];
    if (known == introduction) {
        return;
    }
    known = std::move(introduction);
    state_.save_standing();
    if (known.partner != self_.name) {
        trust(known.partner);
    }
    warn_of_partial(known.partner);
    restate_channels();
    review();
}

void Repository::forget_introduction(const ChannelName& channel) {
    if (state_.standing.introductions.erase(channel) > 0) {
        state_.save_standing();
        restate_channels();
        review();
    }
}

bool Repository::trust(const QueueManagerName& name) {
    Correspondent& correspondent = state_.correspondents[name];
    if (std::exchange(correspondent.is_trusted, true)) {
        return false;
    }
    state_.save(name, correspondent);
    return true;
}

/// As far as anything has been heard, which for one that has only been pointed at is nothing.
bool Repository::may_be_full(const QueueManagerName& name) const {
    const Record* channel = channel_of(name);
    return is_pointed_at(name) || (channel != nullptr && channel->is_of_full_repository());
}

/// Says whether anyone new is trusted.
bool Repository::extend_trust() {
    std::vector<std::string> vouched;
    for (const auto& [name, correspondent] : state_.correspondents) {
        const Record* channel = correspondent.is_upstream ? channel_of(name) : nullptr;
        if (channel != nullptr && channel->is_of_full_repository()) {
            std::ranges::move(channel->attributes.names(MQCA_NAMES), std::back_inserter(vouched));
        }
    }
    bool has_grown = false;
    for (const std::string& each : vouched) {
        const QueueManagerName name{each};
        has_grown = (name != self_.name && may_be_full(name) && trust(name)) || has_grown;
    }
    return has_grown;
}

void Repository::review(const QueueManagerName& name, Correspondent& correspondent) {
    if (!correspondent.is_trusted) {
        return;
    }
    const bool has_declined = correspondent.has_written && !correspondent.is_full;
    const MemberId newest = newest_id(name);
    const bool is_replaced = !correspondent.id.empty() && correspondent.id < newest;
    const bool was_upstream = correspondent.is_upstream;
    correspondent.is_trusted = may_be_full(name);
    correspondent.is_upstream = correspondent.is_trusted && (!has_declined || is_replaced);
    if (is_replaced) {
        correspondent.id = newest;
        correspondent.has_written = false;
    }
    if (correspondent.is_upstream && (!was_upstream || is_replaced)) {
        start_afresh(name, Ways::both);
    } else if (!correspondent.is_trusted || correspondent.is_upstream != was_upstream) {
        state_.save(name, correspondent);
    }
}

/// Decides again who is upstream, after any change to the channels' records or the introductions.
void Repository::review() {
    do {
        for (auto& [name, correspondent] : state_.correspondents) {
            review(name, correspondent);
        }
    } while (extend_trust());
}

void Repository::start_afresh(const QueueManagerName& name, Ways ways) {
    Correspondent& correspondent = state_.correspondents.at(name);
    correspondent.told = 0;
    correspondent.retold = state_.last_change;
    correspondent.round = ++last_round_;
    correspondent.is_owed_retelling = true;
    correspondent.owes_retelling = correspondent.owes_retelling || ways == Ways::both;
    state_.save(name, correspondent);
}

void Repository::start_afresh_with_all(Ways ways) {
    for (const auto& [name, correspondent] : state_.correspondents) {
        start_afresh(name, ways);
    }
}

void Repository::ask_once(const Name& name) {
    if (standing().is_member && !standing().is_full && state_.questions.find(name) == nullptr) {
        state_.save(state_.questions.put({name, ++state_.last_change, clock_()}));
    }
}

void Repository::ask(const Name& name) {
    if (state_.questions.size() >= tidy_at_) {
        drop_idle_questions(most_idle_questions / 2, expiry_age);
        tidy_at_ = state_.questions.size() + (most_idle_questions / 2);
    }
    ask_once(name);
    for (const Entry* queue : table().named(Subject::queue, name.view())) {
        if (const Member& owner = queue->record.key.owner; owner.name != self_.name) {
            ask_once(Name{owner.name.view()});
        }
    }
}

bool Repository::is_settled(const Name& name) const {
    const auto is_answered = [&](std::string_view asked) {
        const Question* question = state_.questions.find(Name{asked});
        return question != nullptr && question->is_answered &&
               (!awaited_.contains(question->name) || has_any(question->name));
    };
    return standing().is_full ||
           (is_answered(name.view()) &&
            std::ranges::all_of(table().named(Subject::queue, name.view()), [&](const Entry* each) {
                const QueueManagerName& owner = each->record.key.owner.name;
                return owner == self_.name || is_answered(owner.view());
            }));
}

bool Repository::has_any(const Name& name) const {
    return std::ranges::any_of(table().about(name), [&](const Entry* each) {
        const Record& record = each->record;
        return !record.is_withdrawn && !record.is_provisional() && record.key.owner != self_;
    });
}

std::optional<WallTime> Repository::awaiting_since() const {
    std::optional<WallTime> oldest;
    for (const auto& [name, awaited] : awaited_) {
        oldest = std::min(awaited.since, oldest.value_or(awaited.since));
    }
    return oldest;
}

bool Repository::stop_awaiting(WallTime::duration patience,
                               const std::function<bool(const QueueManagerName&)>& can_be_reached) {
    const WallTime now = clock_();
    return std::erase_if(awaited_, [&](const auto& each) {
               const Awaited& awaited = each.second;
               return std::chrono::abs(now - awaited.since) >= patience ||
                      std::ranges::none_of(awaited.repositories, can_be_reached);
           }) > 0;
}

void Repository::enter(Record record, const QueueManagerName& source) {
    const WallTime now = clock_();
    const Entry* old = state_.table.find(record.key);
    const WallTime learned = old != nullptr && !old->record.is_withdrawn ? old->learned : now;
    const Entry& entry =
        state_.table.put({std::move(record), ++state_.last_change, learned, now, source});
    state_.save(entry);
    observer_(entry.record);
}

void Repository::drop(const Key& key) {
    const Record gone{.key = key, .is_withdrawn = true};
    state_.forget(gone.key);
    observer_(gone);
}

}  // namespace quoin::cluster
