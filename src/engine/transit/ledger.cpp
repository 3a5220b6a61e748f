#include "engine/transit/ledger.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/core.hpp"
#include "engine/xa/held_work.hpp"

namespace quoin::engine {
namespace {

struct HeldBatch {
    UnitOfWork work;
    /// Whether it has come through a restart, which its trigger messages have not.
    bool was_recovered = false;
};

}  // namespace

struct Ledger::Tables {
    /// By their keys in the store.
    std::map<std::string, SavedChannel> records;
    std::map<store::Holder, HeldBatch> batches;

    [[nodiscard]] const SavedChannel* find(const SavedChannel& like) const {
        const auto found = records.find(key_of(like));
        return found == records.end() ? nullptr : &found->second;
    }
};

Ledger::Ledger(Core& core) : core_(core), tables_(std::make_unique<Tables>()) {}

Ledger::~Ledger() = default;

Result<void> Ledger::load() {
    Result<void> loaded;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (loaded && key.starts_with(saved_channel_prefix)) {
            loaded = decode_saved_channel(value).map(
                [&](const SavedChannel& saved) { tables_->records.emplace(key, saved); });
        }
    });
    return loaded.map([this] { load_messages(); });
}

void Ledger::load_messages() {
    for (const auto& [key, saved] : tables_->records) {
        if (saved.doubt) {
            tables_->batches[store::Holder{saved.doubt->mark.id}].was_recovered = true;
            core_.diagnostics.information(fmt::format(
                "Channel {} has a batch of {} messages in doubt, which it will settle with {}",
                saved.channel.view(), saved.doubt->message_count, saved.partner.view()));
        }
    }
    if (tables_->batches.empty()) {
        return;
    }
    std::map<store::QueueId, QueueReference> queues;
    for (const auto& [name, queue] : core_.directory.queues()) {
        queues.emplace(queue->id, queue);
    }
    core_.store.for_each_held([&](const store::Message& message, store::Holder holder) {
        if (const auto found = tables_->batches.find(holder); found != tables_->batches.end()) {
            // The directory has refused any message that has no queue.
            add_recovered(found->second.work, queues.at(message.summary.queue), message);
        }
    });
}

bool Ledger::holds(store::Holder holder) const {
    return tables_->batches.contains(holder);
}

std::vector<SavedChannel> Ledger::all() const {
    std::vector<SavedChannel> found;
    found.reserve(tables_->records.size());
    for (const auto& [key, saved] : tables_->records) {
        found.push_back(saved);
    }
    return found;
}

SavedChannel Ledger::sender(const ChannelName& channel) const {
    const SavedChannel fresh{.channel = channel};
    const SavedChannel* saved = tables_->find(fresh);
    return saved != nullptr ? *saved : fresh;
}

SavedChannel Ledger::receiver(const ChannelName& channel, const QueueManagerName& partner) const {
    SavedChannel fresh{.channel = channel, .direction = Direction::receiving};
    // A record without a partner is a reset that waits for the first.
    if (const SavedChannel* reset = tables_->find(fresh)) {
        fresh.committed = reset->committed;
    }
    fresh.partner = partner;
    const SavedChannel* saved = tables_->find(fresh);
    return saved != nullptr ? *saved : fresh;
}

bool Ledger::is_only_letters(const Doubt& doubt) const {
    return std::ranges::all_of(
        tables_->batches.at(store::Holder{doubt.mark.id}).work.steps(),
        [](const UnitOfWork::Step& step) { return Label::is_of_letter(step.message->summary); });
}

std::uint64_t Ledger::new_batch_id() {
    return core_.identifiers->next_number();
}

void Ledger::write(const SavedChannel& saved, store::Transaction& transaction) {
    const auto [place, is_new] = tables_->records.insert_or_assign(key_of(saved), saved);
    transaction.define(place->first, encode(saved));
    if (is_new && saved.direction == Direction::receiving && !saved.partner.empty()) {
        erase({.channel = saved.channel, .direction = Direction::receiving}, transaction);
    }
}

void Ledger::erase(const SavedChannel& saved, store::Transaction& transaction) {
    if (const std::string key = key_of(saved); tables_->records.erase(key) > 0) {
        transaction.undefine(key);
    }
}

void Ledger::save(const SavedChannel& saved) {
    const SavedChannel* before = tables_->find(saved);
    invariant((before != nullptr ? before->doubt : std::nullopt) == saved.doubt,
              "doubt changes only with its messages");
    if (before == nullptr || *before != saved) {
        store::Transaction transaction;
        write(saved, transaction);
        core_.directory.commit(transaction);
    }
}

void Ledger::reset_receiver(const ChannelName& channel, std::int32_t next) {
    std::vector<SavedChannel> records = all();
    std::erase_if(records, [&](const SavedChannel& saved) { return saved.channel != channel; });
    if (records.empty()) {
        records.push_back({.channel = channel, .direction = Direction::receiving});
    }
    store::Transaction transaction;
    for (SavedChannel& saved : records) {
        // The id stays, since a sender may yet ask about that batch.
        saved.committed.sequence_number = next - 1;
        write(saved, transaction);
    }
    core_.directory.commit(transaction);
}

void Ledger::commit(UnitOfWork& work, const SavedChannel& receiver, Job done) {
    store::Transaction transaction;
    write(receiver, transaction);
    work.commit(core_, std::move(done), std::move(transaction));
}

void Ledger::prepare(UnitOfWork& work, const SavedChannel& sender, Job done) {
    invariant(sender.doubt && !this->sender(sender.channel).doubt, "one batch is in doubt at most");
    const store::Holder holder{sender.doubt->mark.id};
    store::Transaction transaction;
    write(sender, transaction);
    hold_work(work, holder, transaction);
    tables_->batches[holder].work.absorb(work);
    core_.store.commit(transaction);
    core_.store.when_durable(std::move(done));
}

UnitOfWork Ledger::take_work(const Doubt& doubt) {
    HeldBatch batch = std::move(tables_->batches.extract(store::Holder{doubt.mark.id}).mapped());
    if (batch.was_recovered) {
        renew_triggers(core_, batch.work);
    }
    return std::move(batch.work);
}

void Ledger::commit_doubt(const ChannelName& channel, Job done) {
    SavedChannel saved = sender(channel);
    const Doubt doubt = std::exchange(saved.doubt, std::nullopt).value();
    saved.committed = doubt.mark;
    store::Transaction transaction;
    write(saved, transaction);
    core_.clusters->reallocation.note_settled_doubt(channel);
    take_work(doubt).commit(core_, std::move(done), std::move(transaction));
}

void Ledger::back_out_doubt(const ChannelName& channel, Job done) {
    SavedChannel saved = sender(channel);
    const Doubt doubt = std::exchange(saved.doubt, std::nullopt).value();
    store::Transaction transaction;
    write(saved, transaction);
    // Its messages are available again only then.
    back_out_held(core_, take_work(doubt), std::move(transaction),
                  [this, channel, done = std::move(done)]() mutable {
                      core_.clusters->reallocation.note_settled_doubt(channel);
                      done();
                  });
}

Outcome<void> Ledger::forget(const ChannelName& channel, store::Transaction& transaction) {
    if (const SavedChannel saved = sender(channel); saved.doubt) {
        return refuse(Reason::object_in_use,
                      fmt::format("channel {0} has a batch in doubt with {1}; start it, or settle "
                                  "the batch with RESOLVE CHANNEL('{0}')",
                                  channel.view(), saved.partner.view()));
    }
    for (const SavedChannel& saved : all()) {
        if (saved.channel == channel) {
            erase(saved, transaction);
        }
    }
    return {};
}

}  // namespace quoin::engine
