#include "store/store.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "store/catalog.hpp"
#include "store/content_cache.hpp"
#include "store/housekeeper.hpp"
#include "store/intake.hpp"
#include "store/loader.hpp"
#include "store/log.hpp"
#include "store/recovery.hpp"
#include "store/scratch.hpp"
#include "store/segment_pool.hpp"

namespace quoin::store {

struct Store::Parts {
    Parts(Surroundings given, Recovered recovered)
        : surroundings(std::move(given)),
          catalog(std::move(recovered.catalog)),
          pool(surroundings, recovered.last_segment),
          log(surroundings, pool, recovered.log_end),
          housekeeper(surroundings, catalog, log, pool, std::move(recovered.checkpoints)) {
        for (const SegmentNumber segment : recovered.unused_segments) {
            pool.retire(segment);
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

    Surroundings surroundings;
    Catalog catalog;
    SegmentPool pool;
    Log log;
    Housekeeper housekeeper;
    Scratch scratch{surroundings};
    ContentCache cache{surroundings.settings.cache_bytes, scratch};
    Loader loader{surroundings, catalog, log, scratch, cache};
    Intake intake{surroundings.settings,
                  {surroundings.runtime, catalog, log, pool, housekeeper, scratch, cache}};
    bool advance_is_arranged = false;
};

Result<std::unique_ptr<Store>> Store::open(Disk& disk, Runtime& runtime, Diagnostics& diagnostics,
                                           Settings settings) {
    invariant(Settings::is_valid_segment_size(settings.segment_bytes),
              "segments have a valid size");
    return recover(disk, diagnostics, settings.segment_bytes).map([&](Recovered recovered) {
        settings.segment_bytes = recovered.checkpoints.published.segment_bytes;
        return std::unique_ptr<Store>{new Store{std::make_unique<Parts>(
            Surroundings{disk, runtime, diagnostics, settings}, std::move(recovered))}};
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
    // Nothing is logged: recovery drops whatever no commit has enqueued.
    if (message.is_persistent()) {
        parts_->advance_soon();
    }
    const Serial serial = message.serial;
    parts_->cache.erase(serial);
    parts_->catalog.erase(serial);
}

void Store::commit(const Transaction& transaction) {
    if (transaction.is_persistent()) {
        append_commit(transaction.effects_);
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

void Store::append_commit(ByteView effects) {
    const std::size_t limit = parts_->surroundings.settings.piece_bytes();
    for (std::size_t offset = 0; offset < effects.size(); offset += limit) {
        const ByteView part = effects.subspan(offset, std::min(limit, effects.size() - offset));
        const auto flags =
            static_cast<std::byte>((offset == 0 ? CommitPart::first : 0) |
                                   (offset + part.size() == effects.size() ? CommitPart::last : 0));
        parts_->log.append(EntryKind::commit, {ByteView{&flags, 1}, part});
    }
    // The very bytes that were logged, through the code that will replay them.
    invariant(parts_->catalog.apply(effects, Unknown::is_an_error).has_value(),
              "a commit names only messages that exist");
}

void Store::when_durable(Job job) {
    parts_->housekeeper.when_durable(std::move(job));
}

const Content* Store::content_of(const Message& message) const {
    return parts_->cache.find(message.serial);
}

void Store::load(const Message& message, std::span<const Message* const> likely_next,
                 Callback<const Outcome<Content>&> done) {
    parts_->loader.load(message, likely_next, std::move(done));
}

bool Store::is_full() const {
    return parts_->housekeeper.is_full();
}

Usage Store::usage() const {
    Usage usage{.messages = parts_->catalog.messages().size(),
                .is_checkpointing = parts_->housekeeper.is_checkpointing(),
                .is_compacting = parts_->housekeeper.is_compacting()};
    for (const auto& [segment, bytes] : parts_->catalog.usage().live_bytes()) {
        usage.live_bytes += bytes;
    }
    return usage;
}

}  // namespace quoin::store
