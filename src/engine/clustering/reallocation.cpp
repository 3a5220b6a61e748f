#include "engine/clustering/reallocation.hpp"

#include <algorithm>
#include <array>

#include "engine/authority/service.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/delivery.hpp"
#include "engine/staging.hpp"
#include "engine/transit/envelope.hpp"

namespace quoin::engine {
namespace {

constexpr std::size_t reallocation_read_ahead = 16;
/// Several batches of a channel's, so that it keeps ahead of one that brings more.
constexpr int most_moves_in_a_turn = 256;
constexpr std::chrono::seconds pause_after_refused_move{5};

bool is_stuck_on(const ClusterLane* lane, std::string_view queue) {
    return lane == nullptr || lane->health() != cluster::Health::ready ||
           lane->queue.view() != queue;
}

void count_in(Queue& queue, const store::Message& message, std::int32_t change) {
    queue.depth += change;
    queue.tally(message, change);
}

}  // namespace

Reallocation::Wish Reallocation::Wish::of(Tie tie, const Destination& sought) {
    return {tie, cluster::Name{name_in(sought)}, !sought.queue_manager.empty()};
}

Destination Reallocation::Wish::sought() const {
    return is_manager ? Destination{{}, QueueManagerName{name.view()}}
                      : Destination{QueueName{name.view()}, {}};
}

Reallocation::Row Reallocation::held_row() {
    return {QueueName{shared_transmission_queue}, {}};
}

bool Reallocation::is_stuck(const Row& row) const {
    return is_stuck_on(core_.clusters->lanes.find(row.second), row.first.view());
}

bool Reallocation::is_holding(const Destination& sought) const {
    const auto held = backlogs_.empty() ? backlogs_.end() : backlogs_.find(held_row());
    return held != backlogs_.end() &&
           (due_.contains(held->first) || held->second.wishes.contains(Wish::of({}, sought)));
}

void Reallocation::note(const Queue& queue, const ClusterLane* lane, Rank rank) {
    const bool is_stuck = is_stuck_on(lane, queue.name());
    if (!is_stuck && backlogs_.empty()) {
        return;
    }
    const Row row{QueueName{queue.name()}, lane != nullptr ? lane->channel : ChannelName{}};
    if (!is_stuck) {
        backlogs_.erase(row);
        return;
    }
    if (Backlog& backlog = backlogs_[row]; rank <= backlog.place) {
        backlog.late.insert(rank);
    }
    due_.insert(row);
    core_.clusters->stir();
}

void Reallocation::note_settled_doubt(const ChannelName& channel) {
    if (std::ranges::any_of(backlogs_,
                            [&](const auto& each) { return each.first.second == channel; })) {
        reconsider_all();
        core_.clusters->stir();
    }
}

void Reallocation::begin_with(const Row& row) {
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    if (queue && !backlogs_.contains(row) && is_stuck(row) &&
        queue->available.find({.correlation_id = correlation_of(row.second)}) != nullptr) {
        backlogs_[row];
        due_.insert(row);
    }
}

void Reallocation::reconsider(const Row& row) {
    const auto found = backlogs_.find(row);
    if (found != backlogs_.end() &&
        (!is_stuck(row) || std::ranges::any_of(found->second.wishes, [&](const Wish& wish) {
            return may_be_granted(row, wish);
        }))) {
        found->second = {};
        due_.insert(row);
    }
}

void Reallocation::go() {
    const Lanes::All& lanes = core_.clusters->lanes.all();
    const bool is_all_due = std::exchange(is_all_due_, false);
    if (is_all_due) {
        for (const auto& [row, backlog] : backlogs_) {
            reconsider(row);
        }
        begin_with(held_row());
        for (const auto& [channel, lane] : lanes) {
            begin_with({lane.queue, channel});
            begin_with({held_row().first, channel});
        }
    }
    if (std::exchange(is_held_due_, false) && !is_all_due) {
        reconsider(held_row());
    }
    if (!due_.empty() && !std::exchange(is_busy_, true)) {
        step();
    }
}

/// Nobody waits for a move to be durable, so many share one write.
void Reallocation::step() {
    is_stepping_ = true;
    for (int count = 0; is_busy_ && !has_message_in_hand_ && count < most_moves_in_a_turn;
         ++count) {
        is_busy_ = !core_.is_stopping && look_at_next();
    }
    is_stepping_ = false;
    if (is_busy_ && !has_message_in_hand_) {
        go_on();
    }
}

void Reallocation::go_on() {
    has_message_in_hand_ = false;
    if (!is_stepping_) {
        core_.runtime.soon([this] { step(); });
    }
}

/// Null once all have been looked at, and then the row is no longer due.
const store::Message* Reallocation::next_of(const Row& row) {
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    const bool is_wanted = queue && is_stuck(row);
    Backlog& backlog = backlogs_[row];
    while (is_wanted && !backlog.late.empty()) {
        const Rank rank = backlog.late.extract(backlog.late.begin()).value();
        if (const store::Message* message = queue->available.find({.rank = rank})) {
            return message;
        }
    }
    const Filter filter{.correlation_id = correlation_of(row.second)};
    if (const auto* message = is_wanted ? queue->available.find(filter, backlog.place) : nullptr) {
        backlog.place = rank_of(*message);
        return message;
    }
    due_.erase(row);
    if (!is_wanted || backlog.wishes.empty()) {
        backlogs_.erase(row);
    }
    return nullptr;
}

/// Says whether there was anything to do.
bool Reallocation::look_at_next() {
    if (due_.empty()) {
        return false;
    }
    const auto next = due_.upper_bound(last_row_);
    const Row row = last_row_ = next == due_.end() ? *due_.begin() : *next;
    const store::Message* message = next_of(row);
    if (message == nullptr) {
        return true;
    }
    has_message_in_hand_ = true;
    const Rank rank = rank_of(*message);
    if (const store::Content* cached = core_.store.content_of(*message)) {
        consider(row, rank, *cached);
    } else {
        std::array<const store::Message*, reallocation_read_ahead> room{};
        core_.store.load(
            *message,
            core_.directory.find_queue(row.first.view())->available.following(*message, room),
            [this, row, rank](const Outcome<store::Content>& got) { consider(row, rank, got); });
    }
    return true;
}

void Reallocation::consider(const Row& row, Rank rank, const Outcome<store::Content>& content) {
    // While it was being read, its channel may have taken it, or the row have been begun again.
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    const store::Message* message = queue ? queue->available.find({.rank = rank}) : nullptr;
    const auto backlog = backlogs_.find(row);
    Result<message::Descriptor> separate =
        content ? message::decode_descriptor(content->header.view()) : fail({});
    auto staging = std::make_unique<Staging>(core_);
    if (message == nullptr || backlog == backlogs_.end() || backlog->second.place < rank ||
        !separate || !is_stuck(row) || message->summary.expires_at <= staging->now()) {
        go_on();
        return;
    }
    bring_up_to_date(*separate, core_, *message);
    const auto inside = enclosed_in(core_, *separate, content->body);
    // Any report is put with the authority of the message's user.
    KnownUsers& users = core_.authority->users();
    const std::string_view user = separate->identity.user.view();
    if (inside && inside->descriptor.report != MQRO_NONE && !user.empty() && !users.knows(user)) {
        users.learn(user, [this, row, rank, content] { consider(row, rank, content); });
        return;
    }
    // A move adds nothing to its queue, and must be possible even when that is full.
    count_in(*queue, *message, -1);
    const bool leaves =
        inside &&
        (row.second.empty() ? add_held(*staging, *inside)
                            : add_elsewhere(*staging, row, Label::tie_in(*separate), *inside));
    count_in(*queue, *message, +1);
    leaves ? move(queue, *message, std::move(staging)) : go_on();
}

void Reallocation::move(const QueueReference& queue, const store::Message& message,
                        std::unique_ptr<Staging> staging) {
    UnitOfWork work;
    work.add_get(queue, message);
    Staging::stage(std::move(staging),
                   [this, work = std::move(work)](Outcome<UnitOfWork> staged) mutable {
                       if (staged) {
                           work.absorb(*staged);
                           work.commit(core_, [] {});
                       } else {
                           // The disk is full. The backout would have it tried again at once.
                           work.back_out(core_, [] {});
                           backlogs_.clear();
                           due_.clear();
                           retry_later();
                       }
                       go_on();
                   });
}

void Reallocation::retry_later() {
    if (!std::exchange(is_retry_arranged_, true)) {
        // The deeper the backlog, the more it costs to read it again.
        const QueueReference queue = core_.directory.find_queue(shared_transmission_queue);
        const auto pause =
            pause_after_refused_move + std::chrono::microseconds{100} * (queue ? queue->depth : 0);
        core_.runtime.at(core_.runtime.steady_time() + pause, [this] {
            is_retry_arranged_ = false;
            reconsider_all();
            core_.clusters->stir();
        });
    }
}

}  // namespace quoin::engine
