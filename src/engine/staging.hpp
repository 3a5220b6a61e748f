// Messages on their way to local queues, which arrive all together or not at all. Every message
// that reaches a queue comes through here: a put's segments, a publication's copies, and the
// reports, dead letters and trigger messages that the queue manager makes itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include <absl/container/inlined_vector.h>

#include "engine/clustering/passage.hpp"
#include "engine/connection_state.hpp"
#include "engine/segmenting.hpp"

namespace quoin::engine {

/// Whether a message may trigger its queue, and that trigger message the next.
enum class Triggers : std::uint8_t { freely, once, never };

/// What a temporary queue does with a persistent message. A subscription's own queue takes any
/// publication, and keeps it for as long as the queue lasts.
enum class OnTemporary : bool { refuse, keep_until_restart };

/// A body that may come in two parts, which are joined only when its turn comes to be staged. So
/// any number of copies can each have a header of their own, and share the data.
struct Body {
    /// Not explicit, since nearly every body is in one part.
    Body(SharedBytes whole) : rest(std::move(whole)) {}
    Body(Bytes header, SharedBytes data) : front(std::move(header)), rest(std::move(data)) {}

    [[nodiscard]] SharedBytes joined() const;

    Bytes front;
    SharedBytes rest;
};

class Staging {
public:
    explicit Staging(Core& core, Triggers triggers = Triggers::freely)
        : core_(core), now_(core.runtime.wall_time()), triggers_(triggers) {}

    /// Gives up the places of all that was not staged.
    ~Staging();

    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    [[nodiscard]] Core& core() const { return core_; }
    [[nodiscard]] WallTime now() const { return now_; }

    /// How many physical messages have a place, apart from copies for a STREAMQ.
    [[nodiscard]] std::size_t count() const { return count_; }

    /// Whose put this is, if it is an application's. They outlive the staging.
    void set_sender(const security::Identity* sender) { sender_ = sender; }
    [[nodiscard]] const security::Identity* sender() const { return sender_; }

    /// What is added must not overtake the puts of this unit, which outlives the staging.
    void follow(const UnitOfWork& earlier) { earlier_ = &earlier; }

    /// For the next message, if it goes straight to the command queue. See vouchers.hpp.
    void set_voucher(const AccountingToken& voucher) { voucher_ = voucher; }

    /// What is added from now on waits until then among the delayed messages.
    void delay_until(WallTime due) { due_ = due; }

    /// Holds a place on a local queue, which counts in its depth and keeps it from being deleted.
    /// The descriptor has no "as the default" left. The queue's CAPEXPRY and STREAMQ have their
    /// effects. A refusal changes nothing.
    Outcome<void> add(QueueReference queue, const message::Descriptor& descriptor, Body body,
                      OnTemporary on_temporary = OnTemporary::refuse);

    /// The same for wherever a handle leads, which may be another queue manager.
    Outcome<void> add(const Handle& handle, const message::Descriptor& descriptor, Body body,
                      OnTemporary on_temporary = OnTemporary::refuse);

    /// The same for a way that has been chosen in a cluster.
    Outcome<void> add(Passage passage, const message::Descriptor& descriptor, Body body);

    /// The same for a message that the queue manager sends, which has no handle and no delay.
    Outcome<void> add(const QueueName& queue, const QueueManagerName& queue_manager,
                      const message::Descriptor& descriptor, Body body);

    /// Hands the messages to the store one by one, with any reports of their arrival. `done` gets
    /// them in a unit of work that it must end or absorb, so neither a full disk nor a crash leaves
    /// only some of them behind.
    static void stage(std::unique_ptr<Staging> self, Callback<Outcome<UnitOfWork>> done);

private:
    struct Item {
        QueueReference queue;
        /// As it would be stored in one piece.
        message::Descriptor descriptor;
        Segments segments;
        /// If there is any, it goes before the only segment.
        Bytes front;
        /// If it is set, `queue` is a transmission queue, and each segment gains an MQXQH there.
        std::optional<Destination> remote;
        /// Set if that queue serves a cluster.
        std::optional<Label> label;
        std::size_t staged_count = 0;

        [[nodiscard]] SharedBytes body(std::size_t number) const {
            return Body{front, segments.body(number)}.joined();
        }
        [[nodiscard]] std::int64_t length() const;
        void hold_places(std::int32_t sign) const;
    };

    Outcome<Item> item_for(QueueReference queue, const message::Descriptor& descriptor, Body body,
                           OnTemporary on_temporary, const Destination* remote = nullptr) const;
    [[nodiscard]] Outcome<Item> delayed(Item item, OnTemporary on_temporary) const;
    Outcome<void> add_now(QueueReference queue, const message::Descriptor& descriptor, Body body,
                          OnTemporary on_temporary);
    Outcome<void> hold(Item item);
    Outcome<void> hold_remote(Outcome<Item> item, OnTemporary on_temporary);
    Outcome<void> stream(Queue& source, const message::Descriptor& descriptor, const Body& body);
    static void stage_next(std::unique_ptr<Staging> self);
    void add_arrival_reports();
    void accept(const store::Message& segment);
    void abandon(const Refusal& refusal);
    void give_up_places(std::size_t first_item = 0);

    Core& core_;
    WallTime now_;
    std::optional<WallTime> due_;
    const security::Identity* sender_ = nullptr;
    const UnitOfWork* earlier_ = nullptr;
    AccountingToken voucher_;
    Triggers triggers_;
    absl::InlinedVector<Item, 1> items_;
    std::size_t count_ = 0;
    std::size_t copy_count_ = 0;
    /// What is being added is a copy for a STREAMQ.
    bool is_streaming_ = false;
    std::size_t next_item_ = 0;
    UnitOfWork staged_;
    Callback<Outcome<UnitOfWork>> done_;
};

/// Ends a call that has put or got: `work` joins the connection's unit of work, or is committed.
template <typename T>
void conclude(Call<T> call, UnitOfWork& work, bool is_in_syncpoint, T answer) {
    if (is_in_syncpoint) {
        call.connection().unit_of_work.absorb(work);
        call.answer(std::move(answer));
    } else {
        Core& core = call.core();
        work.commit(core, call.answer_later(std::move(answer)));
    }
}

}  // namespace quoin::engine
