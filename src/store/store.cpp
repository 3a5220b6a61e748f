#include "store/store.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "store/catalog.hpp"
#include "store/content_cache.hpp"
#include "store/files.hpp"
#include "store/housekeeper.hpp"
#include "store/intake.hpp"
#include "store/loader.hpp"
#include "store/log.hpp"
#include "store/recovery.hpp"
#include "store/replicated_log.hpp"
#include "store/scratch.hpp"
#include "store/segment_pool.hpp"

namespace quoin::store {

struct Store::Parts {
    Parts(Surroundings given, Recovered recovered, Company company)
        : surroundings(std::move(given)),
          catalog(std::move(recovered.catalog)),
          pool(surroundings, recovered.last_segment),
          log(surroundings, pool, recovered.log_end),
          housekeeper(surroundings, catalog, log, pool, std::move(recovered.checkpoints)) {
        if (company == Company::group) {
            replicated.emplace(ReplicatedLog::Parts{surroundings, catalog, log, pool, housekeeper},
                               std::move(recovered.history),
                               std::move(recovered.unfinished_commit));
        }
        for (const SegmentNumber segment : recovered.unused_segments) {
            housekeeper.note_emptied(segment);
        }
        surroundings.changed = [this] { advance(); };
        advance_soon();
    }

    void advance() {
        housekeeper.advance();
        housekeeper.release_held();
        intake.advance();
        log.advance();
    }

    void advance_soon() {
        if (!std::exchange(advance_is_arranged, true)) {
            surroundings.runtime.soon([this] {
                advance_is_arranged = false;
                advance();
            });
        }
    }

    void append_commit(ByteView effects);
    void discard(const Message& message);

    Surroundings surroundings;
    Catalog catalog;
    SegmentPool pool;
    Log log;
    Housekeeper housekeeper;
    std::optional<ReplicatedLog> replicated;
    Scratch scratch{surroundings};
    ContentCache cache{surroundings.settings.cache_bytes, scratch};
    Loader loader{surroundings, catalog, log, scratch, cache};
    Intake intake{surroundings.settings,
                  {surroundings.runtime, catalog, log, pool, housekeeper, scratch, cache,
                   [this](const Message& message) { discard(message); }}};
    bool advance_is_arranged = false;
};

Result<std::unique_ptr<Store>> Store::open(Disk& disk, Runtime& runtime, Diagnostics& diagnostics,
                                           Settings settings, Company company) {
    invariant(Settings::is_valid_segment_size(settings.segment_bytes),
              "segments have a valid size");
    if (company == Company::none && disk.open(replica_file, Access::read)) {
        return fail(fmt::format(
            "{} shows that this is one replica of a group. Start it with 'quoin serve --replica', "
            "or make it stand alone with 'quoin replica detach'",
            disk.path_of(replica_file)));
    }
    return recover(disk, diagnostics, settings.segment_bytes, company)
        .map([&](Recovered recovered) {
            settings.segment_bytes = recovered.checkpoints.published.segment_bytes;
            return std::unique_ptr<Store>{new Store{
                std::make_unique<Parts>(Surroundings{disk, runtime, diagnostics, settings},
                                        std::move(recovered), company)}};
        });
}

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Store::~Store() = default;

void Store::for_each_definition(absl::FunctionRef<void(std::string_view, ByteView)> visit) const {
    for (const auto& [key, value] : parts_->catalog.definitions()) {
        visit(key, value);
    }
}

void Store::for_each_message(absl::FunctionRef<void(const Message&)> visit) const {
    for (const auto& [serial, message] : parts_->catalog.messages()) {
        visit(*message);
    }
}

void Store::for_each_held(absl::FunctionRef<void(const Message&, Holder)> visit) const {
    for (const auto& [serial, holder] : parts_->catalog.holds()) {
        visit(*parts_->catalog.find(serial), holder);
    }
}

void Store::stage(Summary summary, Durability durability, Content content,
                  Callback<Outcome<const Message*>> done) {
    parts_->intake.stage(std::move(summary), durability, std::move(content), std::move(done));
}

void Store::discard(const Message& message) {
    invariant(!message.committed && !message.is_held, "only a staged message is discarded");
    parts_->discard(message);
}

void Store::Parts::discard(const Message& message) {
    const Serial serial = message.serial;
    if (message.is_persistent()) {
        advance_soon();
        // Recovery drops whatever no commit has enqueued, but other replicas have to be told.
        if (replicated) {
            Bytes effects;
            Encoder{effects}(Effect::remove, serial);
            append_commit(effects);
        }
    }
    cache.erase(serial);
    catalog.erase(serial);
}

void Store::discard_uncommitted() {
    Transaction transaction;
    for (const Serial serial : parts_->catalog.uncommitted()) {
        transaction.remove(*parts_->catalog.find(serial));
    }
    commit(transaction);
}

void Store::commit(const Transaction& transaction) {
    if (transaction.is_persistent()) {
        parts_->append_commit(transaction.effects_);
    }
    for (const Serial serial : transaction.removed_) {
        parts_->cache.erase(serial);
        // The effects have already removed the persistent ones.
        parts_->catalog.erase(serial);
    }
}

void Store::count_delivery(const Message& message) {
    set_delivery_count(message, std::min<std::uint32_t>(message.delivery_count + 1, INT32_MAX));
}

void Store::forget_delivery(const Message& message) {
    invariant(message.delivery_count > 0, "only a counted delivery is forgotten");
    set_delivery_count(message, message.delivery_count - 1);
}

void Store::set_delivery_count(const Message& message, std::uint32_t count) {
    if (message.is_persistent()) {
        Transaction transaction;
        transaction.add(Effect::set_delivery_count, message.serial, count);
        commit(transaction);
    } else {
        parts_->catalog.find(message.serial)->delivery_count = count;
    }
}

void Store::Parts::append_commit(ByteView effects) {
    const std::size_t limit = surroundings.settings.piece_bytes();
    for (std::size_t offset = 0; offset < effects.size(); offset += limit) {
        const ByteView part = effects.subspan(offset, std::min(limit, effects.size() - offset));
        const auto flags =
            static_cast<std::byte>((offset == 0 ? CommitPart::first : 0) |
                                   (offset + part.size() == effects.size() ? CommitPart::last : 0));
        log.append(EntryKind::commit, {ByteView{&flags, 1}, part});
    }
    // The very bytes that were logged, through the code that will replay them.
    invariant(catalog.apply(effects, Unknown::is_an_error).has_value(),
              "a commit names only messages that exist");
}

void Store::when_durable(Job job) {
    parts_->housekeeper.when_durable(std::move(job));
}

void Store::when_current(Job job) {
    if (parts_->replicated) {
        parts_->replicated->append_nothing();
    }
    when_durable(std::move(job));
}

const Content* Store::content_of(const Message& message) const {
    return parts_->cache.find(message.serial);
}

void Store::load(const Message& message, std::span<const Message* const> likely_next,
                 Callback<const Outcome<Content>&> done) {
    parts_->loader.load(message, likely_next, std::move(done));
}

bool Store::is_full() const {
    return parts_->housekeeper.is_full() || parts_->intake.lack_of_room_elsewhere;
}

Usage Store::usage() const {
    return {.messages = parts_->catalog.messages().size(),
            .live_bytes = parts_->catalog.usage().total_live_bytes(),
            .is_checkpointing = parts_->housekeeper.is_checkpointing(),
            .is_compacting = parts_->housekeeper.is_compacting()};
}

ReplicatedLog& Store::replicated_log() {
    return parts_->replicated.value();
}

void Store::set_lack_of_room_elsewhere(std::optional<std::string> cause) {
    parts_->intake.lack_of_room_elsewhere = std::move(cause);
}

}  // namespace quoin::store
