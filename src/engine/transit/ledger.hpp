// The saved state of message channels, and their batches in doubt, kept in step with the store.
//
// A record always changes in the same commit as the messages that it speaks of. A change shows at
// once, so act on what it shows only from `when_durable`. Engine thread only.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/callback.hpp"
#include "engine/transit/saved_channel.hpp"

namespace quoin::store {
enum class Holder : std::uint64_t;
class Transaction;
}  // namespace quoin::store

namespace quoin::engine {

struct Core;
class UnitOfWork;

class Ledger {
public:
    explicit Ledger(Core& core);
    ~Ledger();

    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;

    /// Takes up the stored records, and the messages that they hold. The directory has loaded.
    Result<void> load();

    [[nodiscard]] bool holds(store::Holder holder) const;

    /// In order of channel.
    [[nodiscard]] std::vector<SavedChannel> all() const;

    // These give a fresh record if there is none.
    [[nodiscard]] SavedChannel sender(const ChannelName& channel) const;
    [[nodiscard]] SavedChannel receiver(const ChannelName& channel,
                                        const QueueManagerName& partner) const;

    /// Whether the batch has nothing but what a cluster's repository has written, which does no
    /// harm if it arrives twice.
    [[nodiscard]] bool is_only_letters(const Doubt& doubt) const;

    /// One that this queue manager has not used, even if it has been restored from a backup.
    std::uint64_t new_batch_id();

    /// For a change that moves no message, and so leaves any doubt as it is.
    void save(const SavedChannel& saved);

    /// Has a receiving channel expect this number next from each partner, or from its first.
    void reset_receiver(const ChannelName& channel, std::int32_t next);

    // These take effect at once, and run `done` when that is durable.

    void commit(UnitOfWork& work, const SavedChannel& receiver, Job done);
    void prepare(UnitOfWork& work, const SavedChannel& sender, Job done);
    /// These two require that the channel is in doubt.
    void commit_doubt(const ChannelName& channel, Job done);
    void back_out_doubt(const ChannelName& channel, Job done);

    /// Adds the removal of a channel's records to that of the channel.
    /// Refusal: `object_in_use`, if it is in doubt.
    Outcome<void> forget(const ChannelName& channel, store::Transaction& transaction);

private:
    struct Tables;

    void load_messages();
    void write(const SavedChannel& saved, store::Transaction& transaction);
    void erase(const SavedChannel& saved, store::Transaction& transaction);
    UnitOfWork take_work(const Doubt& doubt);

    Core& core_;
    std::unique_ptr<Tables> tables_;
};

}  // namespace quoin::engine
