// Which messages are looked at, and when. rerouting.cpp decides about each.

#include "engine/clustering/reallocation.hpp"

#include <array>

#include "engine/authority/service.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/delivery.hpp"
#include "engine/staging.hpp"
#include "engine/transit/envelope.hpp"

namespace quoin::engine {
namespace {

constexpr std::size_t reallocation_read_ahead = 16;
constexpr std::chrono::seconds pause_after_refused_move{5};

}  // namespace

bool Reallocation::is_stuck(const Row& row) const {
    const ClusterLane* lane = core_.clusters->lanes.find(row.second);
    return lane == nullptr || lane->health() != cluster::Health::ready || lane->queue != row.first;
}

void Reallocation::note(const Queue& queue, const ChannelName& channel, Rank rank) {
    // Those before it have been looked at since the last change.
    const Rank before{static_cast<std::uint64_t>(rank) - 1};
    const auto [place, is_new] =
        passes_.try_emplace({QueueName{queue.name()}, channel}, Pass{before});
    Pass& pass = place->second;
    pass.is_to_be_repeated = pass.is_to_be_repeated || rank <= pass.place;
    if (is_new) {
        // Unless they are still waiting for the repositories, when it must not overtake them.
        pass.place = channel.empty() ? Rank::before_all : before;
        core_.clusters->stir();
    }
}

void Reallocation::begin_pass(const Row& row) {
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    if (queue && queue->available.find({.correlation_id = correlation_of(row.second)}) != nullptr) {
        const auto [place, is_new] = passes_.try_emplace(row);
        place->second.is_to_be_repeated = !is_new;
    }
}

void Reallocation::go() {
    const Lanes::All& lanes = core_.clusters->lanes.all();
    const bool is_all_due = std::exchange(is_all_due_, false);
    if (std::exchange(is_unrouted_due_, false) || is_all_due) {
        const QueueName shared{shared_transmission_queue};
        begin_pass({shared, {}});
        for (const auto& [channel, lane] : lanes) {
            if (is_all_due && lane.health() != cluster::Health::ready) {
                begin_pass({lane.queue, channel});
            }
            if (is_all_due && lane.queue != shared) {
                begin_pass({shared, channel});
            }
        }
    }
    if (!passes_.empty() && !std::exchange(is_busy_, true)) {
        step();
    }
}

/// Nobody waits for a move to be durable, so many share one write, and other work gets its turn.
void Reallocation::go_on() {
    core_.runtime.soon([this] { step(); });
}

void Reallocation::step() {
    while (!passes_.empty() && !core_.is_stopping) {
        auto next = passes_.upper_bound(last_row_);
        auto& [row, pass] = next == passes_.end() ? *passes_.begin() : *next;
        last_row_ = row;
        const bool is_wanted = is_stuck(row);
        if (is_wanted && look_at_next(row, pass)) {
            return;
        }
        if (is_wanted && pass.is_to_be_repeated) {
            pass = {};
            continue;
        }
        if (row.second.empty()) {
            core_.clusters->router.note_released(pass.staying);
        }
        passes_.erase(last_row_);
    }
    is_busy_ = false;
}

bool Reallocation::look_at_next(const Row& row, Pass& pass) {
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    const store::Message* message =
        queue ? queue->available.find({.correlation_id = correlation_of(row.second)}, pass.place)
              : nullptr;
    if (message == nullptr) {
        return false;
    }
    const Rank rank = pass.place = rank_of(*message);
    if (const store::Content* cached = core_.store.content_of(*message)) {
        consider(row, rank, *cached);
    } else {
        std::array<const store::Message*, reallocation_read_ahead> room{};
        core_.store.load(
            *message, queue->available.following(*message, room),
            [this, row, rank](const Outcome<store::Content>& got) { consider(row, rank, got); });
    }
    return true;
}

void Reallocation::consider(const Row& row, Rank rank, const Outcome<store::Content>& content) {
    // Its channel may have taken it while it was being read.
    const QueueReference queue = core_.directory.find_queue(row.first.view());
    const store::Message* message = queue ? queue->available.find({.rank = rank}) : nullptr;
    Result<message::Descriptor> separate =
        content ? message::decode_descriptor(content->header.view()) : fail({});
    auto staging = std::make_unique<Staging>(core_);
    if (message == nullptr || !separate || !is_stuck(row) ||
        message->summary.expires_at <= staging->now()) {
        go_on();
        return;
    }
    bring_up_to_date(*separate, core_, *message);
    const auto inside = enclosed_in(core_, *separate, content->body);
    // Any report is put with the authority of the message's user.
    KnownUsers& users = core_.authority->users();
    if (inside && inside->descriptor.report != MQRO_NONE &&
        !users.knows(separate->identity.user.view())) {
        users.learn(separate->identity.user.view(),
                    [this, row, rank, content] { consider(row, rank, content); });
        return;
    }
    if (inside && add_elsewhere(*staging, row, Label::tie_in(*separate), *inside) == Fate::leaves) {
        move(queue, *message, std::move(staging));
    } else {
        go_on();
    }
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
                           passes_.clear();
                           retry_later();
                       }
                       go_on();
                   });
}

void Reallocation::retry_later() {
    if (!std::exchange(is_retry_arranged_, true)) {
        core_.runtime.at(core_.runtime.steady_time() + pause_after_refused_move, [this] {
            is_retry_arranged_ = false;
            reconsider_all();
            core_.clusters->stir();
        });
    }
}

}  // namespace quoin::engine
