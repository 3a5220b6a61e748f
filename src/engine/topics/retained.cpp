#include "engine/topics/retained.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/codec.hpp"

namespace quoin::engine {
namespace {

constexpr std::string_view retained_prefix = "retained/";

std::string retained_key(std::string_view topic) {
    return fmt::format("{}{}", retained_prefix, topic);
}

/// A group of one.
message::GroupPosition place_for(Stamp stamp) {
    if (stamp.edition == 0) {
        return {};
    }
    Bytes bytes;
    Encoder{bytes}(stamp.edition, stamp.source);
    return {.id = GroupId::from(bytes), .flags = MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP};
}

}  // namespace

Stamp Stamp::of(const store::Message& retained) {
    Stamp stamp;
    Decoder{retained.summary.place().id.bytes}(stamp.edition, stamp.source);
    return stamp;
}

void Retained::recover() {
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (key.starts_with(retained_prefix)) {
            topics_.emplace(key.substr(retained_prefix.size()),
                            Entry{MessageId::from(value), true});
        }
    });
    forget_all_unused();
}

void Retained::forget_all_unused() {
    constexpr std::size_t slack = 1024;
    for (auto next = topics_.begin(); next != topics_.end();) {
        const std::string topic = next->first;
        forget_if_unused(topic);
        next = topics_.upper_bound(topic);
    }
    tidy_at_ = (2 * topics_.size()) + slack;
}

Outcome<void> Retained::add(Staging& staging, const std::string& topic,
                            message::Descriptor descriptor, SharedBytes body, Stamp stamp) {
    if (topics_.size() >= tidy_at_) {
        forget_all_unused();
    }
    const auto known = topics_.find(topic);
    Entry entry =
        known != topics_.end() ? known->second : Entry{core_.identifiers->next_message_id()};
    const bool needs_record =
        descriptor.persistence == message::Persistence::persistent && !entry.is_stored;
    // The store never refuses a record, so refused puts would use up the disk's reserve.
    if (needs_record && core_.store.is_full()) {
        return core_.check_room_for_object();
    }
    descriptor.message_id = entry.key;
    descriptor.report = MQRO_NONE;
    descriptor.group = place_for(stamp);
    if (const Outcome<void> added =
            staging.add(QueueName{queue_name}, {}, descriptor, std::move(body));
        !added) {
        return refuse(Reason::put_not_retained, fmt::format("{} cannot keep the publication: {}",
                                                            queue_name, added.error().explanation));
    }
    // The log is in order, so the record is durable no later than the message.
    if (needs_record) {
        entry.is_stored = true;
        store::Transaction transaction;
        transaction.define(retained_key(topic), entry.key.bytes);
        core_.store.commit(transaction);
    }
    topics_[topic] = entry;
    return {};
}

Edition Retained::edition_of(std::string_view topic, const UnitOfWork* work) {
    const store::Message* committed = find(topic);
    Edition edition = committed != nullptr ? Stamp::of(*committed).edition : 0;
    const auto known = topics_.find(topic);
    if (work == nullptr || known == topics_.end()) {
        return edition;
    }
    for (const UnitOfWork::Step& step : work->steps()) {
        if (step.message->summary.message_id == known->second.key &&
            step.queue->name() == queue_name) {
            edition = std::max(edition, Stamp::of(*step.message).edition);
        }
    }
    return edition;
}

Edition Retained::next_edition(std::string_view topic, WallTime now) {
    last_edition_ = std::max<Edition>(last_edition_ + 1, now.time_since_epoch().count());
    return std::max(last_edition_, std::min(edition_of(topic, nullptr), highest_edition - 1) + 1);
}

void Retained::note_offer(std::string_view topic, std::uint64_t subscription_number) {
    topics_.find(topic)->second.offered_up_to = subscription_number;
}

bool Retained::was_offered(std::string_view topic, std::uint64_t subscription_number) const {
    const auto known = topics_.find(topic);
    return known != topics_.end() && subscription_number <= known->second.offered_up_to;
}

bool Retained::is_changing() const {
    const QueueReference queue = core_.directory.find_queue(queue_name);
    return queue && queue->uncommitted > 0;
}

const store::Message* Retained::settle(const MessageId& key) {
    const QueueReference queue = core_.directory.find_queue(queue_name);
    if (!queue || key.is_none()) {
        return nullptr;
    }
    const Filter filter{.message_id = key};
    const store::Message* newest = queue->available.find(filter);
    store::Transaction transaction;
    while (const store::Message* other =
               newest != nullptr ? queue->available.find(filter, rank_of(*newest)) : nullptr) {
        if (other->serial > newest->serial) {
            std::swap(other, newest);
        }
        queue->take(*other);
        transaction.remove(*other);
    }
    core_.store.commit(transaction);
    if (transaction.is_persistent()) {
        core_.store.when_durable([] {});
    }
    return newest;
}

const store::Message* Retained::find(std::string_view topic) {
    const auto known = topics_.find(topic);
    const store::Message* message = known != topics_.end() ? settle(known->second.key) : nullptr;
    return message != nullptr && message->summary.expires_at > core_.runtime.wall_time() ? message
                                                                                         : nullptr;
}

std::vector<std::string> Retained::topics_matching(const TopicPattern& pattern) {
    std::vector<std::string> found;
    for (auto next = topics_.lower_bound(pattern.root());
         next != topics_.end() && next->first.starts_with(pattern.root()); ++next) {
        if (pattern.matches(next->first) && find(next->first) != nullptr) {
            found.push_back(next->first);
        }
        if (pattern.is_literal()) {
            break;
        }
    }
    return found;
}

std::size_t Retained::clear(const TopicPattern& pattern) {
    const std::vector<std::string> topics = topics_matching(pattern);
    for (const std::string& topic : topics) {
        const store::Message& message = *settle(topics_.find(topic)->second.key);
        core_.directory.find_queue(queue_name)->take(message);
        store::Transaction transaction;
        transaction.remove(message);
        core_.directory.commit(transaction);
        forget_if_unused(topic);
    }
    return topics.size();
}

void Retained::forget_if_unused(const std::string& topic) {
    const Entry entry = topics_.find(topic)->second;
    // A publication that is not yet committed may be this topic's.
    if (settle(entry.key) != nullptr || is_changing()) {
        return;
    }
    topics_.erase(topic);
    if (entry.is_stored) {
        store::Transaction transaction;
        transaction.undefine(retained_key(topic));
        core_.store.commit(transaction);
    }
}

}  // namespace quoin::engine
