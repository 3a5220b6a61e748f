// Messages and definitions that survive a crash, and non-persistent messages that outgrow memory.
//
// A put is two steps. Staging stores the content, and a commit then makes it count, together with
// any other effects. The store's state changes when a commit is made; the change is safe from a
// crash, and may be confirmed or shown, only from `when_durable`.
//
// The server owns it. Only the engine's thread may call it, and no call but `open` blocks. The
// disk, runtime and diagnostics outlive it, and the runtime stops before it is destroyed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"
#include "store/disk.hpp"
#include "store/message.hpp"
#include "store/settings.hpp"
#include "store/transaction.hpp"

namespace quoin::store {

class ReplicatedLog;

/// What a store holds at one moment.
struct Usage {
    /// Persistent or not, and committed or not.
    std::size_t messages = 0;
    /// The bytes of the log that persistent messages still need.
    std::uint64_t live_bytes = 0;
    bool is_checkpointing = false;
    bool is_compacting = false;
};

class Store {
public:
    /// Recovers the store on `disk`, or makes an empty one. An error names the file and offset of
    /// any damage.
    static Result<std::unique_ptr<Store>> open(Disk& disk, Runtime& runtime,
                                               Diagnostics& diagnostics, Settings settings,
                                               Company company = Company::none);
    ~Store();

    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;

    /// In order of key.
    void for_each_definition(absl::FunctionRef<void(std::string_view, ByteView)> visit) const;

    /// In the order in which they were put. Straight after `open`, each is committed or held.
    void for_each_message(absl::FunctionRef<void(const Message&)> visit) const;

    /// In the same order.
    void for_each_held(absl::FunctionRef<void(const Message&, Holder)> visit) const;

    /// Takes a message in. `done` runs at once, or when the disk has caught up; a full disk gives
    /// `q_space_not_available`. The caller must later enqueue the message or discard it.
    void stage(Summary summary, Durability durability, Content content,
               Callback<Outcome<const Message*>> done);

    /// Destroys a message that was staged and never enqueued.
    void discard(const Message& message);

    /// Never refused, even on a full disk.
    void commit(const Transaction& transaction);

    /// Notes that a unit of work has got the message. It is logged without waiting, so that a crash
    /// usually counts as the backout that it is.
    void count_delivery(const Message& message);

    /// Takes back the last `count_delivery`.
    void forget_delivery(const Message& message);

    /// Runs `job` when everything so far is durable, which may be at once.
    void when_durable(Job job);

    /// The same for an answer that changes nothing, but must not be out of date. A replica that has
    /// been replaced as leader learns that only by trying to write.
    void when_current(Job job);

    /// The message's content if it is in memory, or else null. Valid until the next call.
    [[nodiscard]] const Content* content_of(const Message& message) const;

    /// Reads content that is not in memory, and some of `likely_next` with it. `done` runs later,
    /// even if the message has gone by then. Damaged content gives `object_damaged`.
    void load(const Message& message, std::span<const Message* const> likely_next,
              Callback<const Outcome<Content>&> done);

    /// Whether puts are being refused for want of disk.
    [[nodiscard]] bool is_full() const;

    [[nodiscard]] Usage usage() const;

    // These are for one replica of a group.

    [[nodiscard]] ReplicatedLog& replicated_log();

    /// Discards all that earlier leaders staged and never committed. Call it before an engine
    /// starts.
    void discard_uncommitted();

    /// While there is a cause, puts are refused as if the disk here were full.
    void set_lack_of_room_elsewhere(std::optional<std::string> cause);

private:
    struct Parts;

    explicit Store(std::unique_ptr<Parts> parts);
    void set_delivery_count(const Message& message, std::uint32_t count);

    std::unique_ptr<Parts> parts_;
};

}  // namespace quoin::store
