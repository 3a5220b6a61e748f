#include "engine/clustering/post.hpp"

#include <algorithm>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/staging.hpp"
#include "engine/vouchers.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

/// To read first gathers more into each answer, but the answers must not wait for ever.
constexpr int most_reads_in_a_row = 64;
constexpr std::size_t usual_letter_length = 16 * 1024;
constexpr std::chrono::seconds pause_after_refused_letter{5};

Descriptor descriptor_of_letter(Core& core, WallTime now) {
    return {.ccsid = core.attribute(MQIA_CODED_CHAR_SET_ID),
            // An open may be waiting for it, so it goes ahead of any backlog.
            .priority = highest_priority,
            .persistence = message::Persistence::persistent,
            .message_id = core.identifiers->next_message_id(),
            .origin = own_origin(core, now)};
}

/// It leaves room for the headers, and for the record that takes it past this.
std::size_t letter_length_for(const ClusterLane& lane) {
    const std::int32_t limit = lane.attributes.integer(MQIACH_MAX_MSG_LENGTH, 0);
    return limit > 0 ? std::min(usual_letter_length, static_cast<std::size_t>(limit) / 2)
                     : usual_letter_length;
}

/// Nothing if a channel has vouched for it.
std::optional<Descriptor> descriptor_if_stray(const Core& core, const store::Content& content) {
    const Descriptor descriptor =
        message::decode_descriptor(content.header.view()).value_or(Descriptor{});
    const std::optional<Sender> sender = core.vouchers->read(descriptor.identity.accounting_token);
    return sender && sender->is_channel ? std::nullopt : std::optional{descriptor};
}

/// For an application's message, which `work` has taken from the repository's queue.
void dispose_of_stray(Core& core, UnitOfWork work, Descriptor descriptor, const SharedBytes& body) {
    descriptor.report = MQRO_NONE;
    auto staging = std::make_unique<Staging>(core);
    const Outcome<void> kept = add_undeliverable(
        *staging, {QueueName{letter_queue_name}, core.name, Reason::not_authorized}, descriptor,
        body);
    Staging::stage(std::move(staging), [&core, is_kept = kept.has_value(), work = std::move(work)](
                                           Outcome<UnitOfWork> staged) mutable {
        core.diagnostics.warning(
            fmt::format("A message on {} did not come by a CLUSRCVR, and {}", letter_queue_name,
                        is_kept && staged ? "goes to the dead-letter queue" : "is discarded"));
        if (staged) {
            work.absorb(*staged);
        }
        work.commit(core, [] {});
    });
}

}  // namespace

Outcome<void> add_letter(Staging& staging, const Arrival& arrival) {
    Core& core = staging.core();
    if (!arrival.provenance || arrival.message.queue.view() != letter_queue_name) {
        return refuse(Reason::not_authorized,
                      fmt::format("{} takes only what a CLUSRCVR brings for it by that name",
                                  letter_queue_name));
    }
    const auto& [channel, partner, certificate] = *arrival.provenance;
    Bytes postmark;
    Encoder{postmark}(channel, partner, std::string_view{certificate});
    staging.set_voucher(core.vouchers->issue({.is_channel = true}));
    return staging.add(core.directory.find_queue(letter_queue_name),
                       descriptor_of_letter(core, staging.now()),
                       Body{std::move(postmark), arrival.message.data});
}

void Post::go() {
    if (!std::exchange(is_busy_, true)) {
        step();
    }
}

/// Nobody waits for a letter to be durable, so many share one write, and other work gets its turn.
void Post::go_on() {
    core_.runtime.soon([this] { step(); });
}

void Post::step() {
    const bool has_begun =
        !core_.is_stopping &&
        ((reads_in_a_row_ < most_reads_in_a_row && read_next()) || write_next() || read_next());
    is_busy_ = has_begun;
}

bool Post::read_next() {
    const QueueReference queue = core_.directory.find_queue(letter_queue_name);
    const store::Message* message = queue ? queue->available.find({}) : nullptr;
    if (message == nullptr) {
        return false;
    }
    ++reads_in_a_row_;
    const Rank rank = rank_of(*message);
    if (const store::Content* cached = core_.store.content_of(*message)) {
        read(rank, *cached);
    } else {
        core_.store.load(*message, {},
                         [this, rank](const Outcome<store::Content>& got) { read(rank, got); });
    }
    return true;
}

void Post::read(Rank rank, const Outcome<store::Content>& content) {
    go_on();
    // An administrator may have taken it while it was being read.
    const QueueReference queue = core_.directory.find_queue(letter_queue_name);
    const store::Message* message = queue ? queue->available.find({.rank = rank}) : nullptr;
    if (message == nullptr) {
        return;
    }
    UnitOfWork work;
    work.add_get(queue, *message);
    if (const auto stray = content ? descriptor_if_stray(core_, *content) : std::nullopt) {
        dispose_of_stray(core_, std::move(work), *stray, content->body);
        return;
    }
    Clusters& clusters = *core_.clusters;
    clusters.declarations.bring_up_to_date();
    if (const Result<void> read = content ? hand_over(*content) : fail(content.error().explanation);
        !read) {
        core_.diagnostics.warning(fmt::format("A message on {} is discarded: {}", letter_queue_name,
                                              read.error().message));
    }
    store::Transaction transaction;
    clusters.repositories.save_in(transaction);
    work.commit(core_, [] {}, std::move(transaction));
    // A new lane must have its own queue before any put finds it, or it would keep the shared one.
    clusters.lanes.drive();
    clusters.reallocation.reconsider_held();
    clusters.stir();
}

Result<void> Post::hand_over(const store::Content& content) {
    Decoder input{content.body.view()};
    const auto channel = input.read<ChannelName>();
    const cluster::Postmark postmark{input.read<QueueManagerName>(),
                                     std::string{input.read<std::string_view>()}};
    if (!is_valid_name(postmark.writer.view())) {
        return fail(fmt::format("the partner of channel {} has no valid name", channel.view()));
    }
    const Result<cluster::Letter> letter = cluster::decode_letter(input.rest());
    if (!letter) {
        return fail(
            fmt::format("it is from {}, and {}", postmark.writer.view(), letter.error().message));
    }
    // A channel's rules say who may join its own clusters, and no other.
    Repositories& repositories = core_.clusters->repositories;
    const auto* receiver = core_.directory.find(objects::Family::channel, channel.view());
    if (receiver == nullptr ||
        std::ranges::count(repositories.clusters_of(*receiver), letter->cluster) == 0) {
        if (const auto known = repositories.all().find(letter->cluster);
            known != repositories.all().end()) {
            known->second.note_missed(postmark.writer);
        }
        return fail(fmt::format("it is from {} and for cluster {}, which CLUSRCVR {} is not in",
                                postmark.writer.view(), letter->cluster.view(), channel.view()));
    }
    ++traffic_.letters_read;
    // It may be waiting for the answer.
    core_.clusters->lanes.hasten(postmark.writer);
    repositories.open(letter->cluster).read(postmark, *letter);
    return {};
}

bool Post::write_to_next_listed() {
    while (!readers_.empty()) {
        const auto [cluster, reader] = readers_.back();
        readers_.pop_back();
        if (write(cluster, reader)) {
            return true;
        }
    }
    return false;
}

/// All on the list have their turn before any has another.
bool Post::write_next() {
    reads_in_a_row_ = 0;
    if (write_to_next_listed()) {
        return true;
    }
    for (const auto& [cluster, repository] : core_.clusters->repositories.all()) {
        for (const QueueManagerName& reader : repository.readers_due()) {
            readers_.emplace_back(cluster, reader);
        }
    }
    return write_to_next_listed();
}

/// Says whether a letter is on its way.
bool Post::write(const cluster::ClusterName& cluster, const QueueManagerName& reader) {
    Clusters& clusters = *core_.clusters;
    cluster::Repository& repository = clusters.repositories.open(cluster);
    const ClusterLane* lane = clusters.lanes.best_to(reader, cluster);
    if (lane == nullptr) {
        repository.note_unreachable(reader);
        return false;
    }
    std::optional<cluster::Draft> draft = repository.draft(reader, letter_length_for(*lane));
    if (!draft) {
        return false;
    }
    const SharedBytes body{cluster::encode(draft->letter)};
    auto staging = std::make_unique<Staging>(core_);
    const Outcome<void> added =
        clusters.lanes.passage_by(*lane, {QueueName{letter_queue_name}, reader}, Tie::letter)
            .and_then([&](Passage passage) {
                return staging->add(std::move(passage), descriptor_of_letter(core_, staging->now()),
                                    body);
            });
    if (!added) {
        note_refusal(reader, added.error());
        return false;
    }
    Staging::stage(std::move(staging), [this, &repository, draft = std::move(*draft),
                                        length = body.size()](Outcome<UnitOfWork> staged) {
        if (!staged) {
            note_refusal(draft.reader, staged.error());
            // It goes on only when it is next stirred, since the disk would refuse it again now.
            core_.runtime.soon([this] { is_busy_ = false; });
            return;
        }
        repository.note_sent(draft);
        store::Transaction transaction;
        core_.clusters->repositories.save_in(transaction);
        staged->commit(core_, [] {}, std::move(transaction));
        ++traffic_.letters_sent;
        traffic_.bytes_sent += static_cast<std::int64_t>(length);
        has_warned_ = false;
        go_on();
    });
    return true;
}

void Post::note_refusal(const QueueManagerName& reader, const Refusal& refusal) {
    if (!std::exchange(has_warned_, true)) {
        core_.diagnostics.warning(
            fmt::format("The repository cannot write to {} now, and will try again: {}",
                        reader.view(), refusal.explanation));
    }
    if (!std::exchange(is_retry_arranged_, true)) {
        core_.runtime.at(core_.runtime.steady_time() + pause_after_refused_letter, [this] {
            is_retry_arranged_ = false;
            core_.clusters->stir();
        });
    }
}

}  // namespace quoin::engine
