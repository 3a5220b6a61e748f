#include "engine/getting.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <fmt/core.h>

#include "engine/converting.hpp"
#include "engine/delivery.hpp"
#include "engine/events/events.hpp"
#include "engine/locks.hpp"
#include "engine/marks.hpp"
#include "engine/option_rules.hpp"
#include "engine/property_rules.hpp"
#include "engine/reports.hpp"
#include "engine/sieve.hpp"

namespace quoin::engine {
namespace {

/// How many messages to read from the disk together with one that is wanted now.
constexpr std::size_t read_ahead_count = 64;

/// Before a message is read. How long it is once converted, only converting it can tell.
Outcome<void> check_stored_length(const GetRequest& request, std::uint64_t length) {
    const bool may_shrink = request.options.has(MQGMO_CONVERT) && length <= longest_logical_message;
    return may_shrink ? Outcome<void>{} : check_transfer(request, length);
}

/// A get holds nothing while it waits, for a message, the disk or a conversion. Each time that it
/// wakes it starts again from the top, so there is nothing to undo if the world has changed
/// meanwhile.
class Get final : public Waiter, public Interruptible, public std::enable_shared_from_this<Get> {
public:
    Get(Call<Delivery> call, Handle& handle, const GetRequest& request, const Filter& filter)
        : call_(std::move(call)),
          core_(call_.core()),
          handle_(handle),
          queue_(*handle.target()),
          request_(request),
          filter_(filter),
          // Conversion changes the length, and so needs all of the data.
          assembly_(request.options.has(MQGMO_CONVERT) ? SIZE_MAX : request.buffer_length,
                    request.options.has(MQGMO_ACCEPT_TRUNCATED_MSG) &&
                        !request.options.has(browse_options)),
          may_wait_(request.options.has(MQGMO_WAIT) && request.wait_interval != 0 &&
                    !request.options.has(under_cursor_options)) {}

    void start() {
        call_.connection().get_in_progress = weak_from_this();
        if (request_.options.has(MQGMO_BROWSE_FIRST)) {
            handle_.cursor = handle_.browse_from = Rank::before_all;
            handle_.browse_progress = {};
        }
        look_again();
    }

    void look_again() override {
        const auto alive = shared_from_this();
        const std::shared_ptr<Parked> converted = std::move(converted_);
        const Outcome<Selection> selection = check_state().and_then(
            [&] { return select(core_, handle_, request_.options, filter_); });
        if (!selection) {
            finish().answer(failure_of(selection));
        } else if (converted && converted->is_of(*selection)) {
            deliver(*selection, std::move(converted->assembled));
        } else if (is_unexamined(handle_, request_.options, *selection)) {
            examine(*selection);
        } else if (request_.is_read_ahead &&
                   std::ranges::any_of(*selection, &store::Message::is_persistent)) {
            finish().answer(refuse(Reason::persistent_not_allowed));
        } else if (!selection->empty()) {
            gather(*selection);
        } else if (request_.options.has(under_cursor_options)) {
            finish().answer(refuse(Reason::no_msg_under_cursor));
        } else if (may_wait_) {
            wait();
            end_lock_if_browsing();
        } else {
            Call<Delivery> call = finish();
            end_lock_if_browsing();
            call.answer(refuse(Reason::no_msg_available));
        }
    }

    void stop_waiting() override {
        may_wait_ = false;
        if (ticket_) {
            const auto alive = shared_from_this();
            finish().answer(refuse(Reason::no_msg_available));
        }
    }

private:
    /// What a delivery is made of.
    struct Taken {
        std::span<const store::Message* const> messages;
        message::GroupPosition position;
        std::uint32_t length;
    };

    struct Loaded {
        store::Serial serial;
        Outcome<store::Content> content;
    };

    /// A message that is being converted on another thread, while it stays on its queue.
    struct Parked {
        std::vector<store::Serial> serials;
        Assembled assembled;

        [[nodiscard]] bool is_of(const Selection& selection) const {
            return std::ranges::equal(serials, selection, {}, {}, &store::Message::serial);
        }
    };

    [[nodiscard]] Outcome<void> check_state() const {
        if (call_.connection().is_lost()) {
            return refuse(Reason::connection_broken);
        }
        if (core_.is_stopping) {
            return refuse(Reason::q_mgr_stopping);
        }
        return call_.connection()
            .check_quiescing(request_.options.has(MQGMO_FAIL_IF_QUIESCING))
            .and_then([&] { return handle_.check_current(); })
            .and_then([&] {
                return handle_.check_not_inhibited(MQIA_INHIBIT_GET)
                    .or_else([&](const Refusal& refusal) {
                        core_.events->note_inhibited(call_.connection().application, handle_,
                                                     refusal.reason);
                    });
            });
    }

    /// A browse that finds nothing has still moved on. Other calls may run within this.
    void end_lock_if_browsing() {
        if (request_.options.has(browse_options) && unlock(core_, handle_)) {
            core_.wakeups.run();
        }
    }

    void wait() {
        loaded_.reset();
        if (!ticket_) {
            ticket_ = queue_.waiters.join(*this, filter_);
            waiting_self_ = shared_from_this();
        }
        if (!timer_ && request_.wait_interval != MQWI_UNLIMITED) {
            const auto deadline =
                core_.runtime.steady_time() + std::chrono::milliseconds{request_.wait_interval};
            timer_ = core_.runtime.at(deadline, [this] { stop_waiting(); });
        }
    }

    void leave_waiters() {
        if (ticket_) {
            queue_.waiters.leave(*std::exchange(ticket_, std::nullopt));
            waiting_self_.reset();
        }
    }

    /// Gives up all that could wake this get again, and hands over the call to be answered.
    Call<Delivery> finish() {
        leave_waiters();
        if (timer_) {
            core_.runtime.cancel(*timer_);
        }
        call_.connection().get_in_progress.reset();
        return std::move(call_);
    }

    /// The search has stopped at a message that is on the disk, or to give other work a turn.
    void examine(const Selection& selection) {
        const store::Message& message = *selection.front();
        std::optional<Outcome<store::Content>> content = content_of(message);
        if (!content) {
            load(message, selection);
        } else if (!*content) {
            finish().answer(tl::unexpected{give_up_on(message, content->error())});
        } else {
            if (handle_.sieve->examine(core_, queue_, message, **content)) {
                loaded_ = Loaded{message.serial, std::move(*content)};
            }
            leave_waiters();
            core_.runtime.soon([self = shared_from_this()] { self->look_again(); });
        }
    }

    void gather(const Selection& selection) {
        Outcome<const store::Message*> needed =
            check_stored_length(request_, length_of(selection)).map([&] {
                return assembly_.resume(selection);
            });
        while (needed && *needed != nullptr) {
            const store::Message& message = **needed;
            const std::optional<Outcome<store::Content>> content = content_of(message);
            if (!content) {
                load(message, selection);
                return;
            }
            needed =
                content
                    ->and_then([&](const auto& found) { return assembly_.add(selection, found); })
                    .map_error([&](const Refusal& cause) { return give_up_on(message, cause); });
        }
        if (needed) {
            convert_and_deliver(selection, assembly_.finish(selection));
        } else {
            finish().answer(failure_of(needed));
        }
    }

    void convert_and_deliver(const Selection& selection, Assembled assembled) {
        apply_property_control(request_, handle_, assembled);
        const std::optional<Conversion> conversion =
            request_.options.has(MQGMO_CONVERT)
                ? Conversion::plan(request_, assembled, call_.connection().ccsid())
                : std::nullopt;
        if (conversion && conversion->is_slow(assembled)) {
            convert_elsewhere(*conversion, selection, std::move(assembled));
            return;
        }
        if (conversion) {
            conversion->apply(assembled);
        }
        deliver(selection, std::move(assembled));
    }

    void convert_elsewhere(const Conversion& conversion, const Selection& selection,
                           Assembled assembled) {
        leave_waiters();
        assembly_.reset();
        const auto parked = std::make_shared<Parked>(Parked{.assembled = std::move(assembled)});
        for (const store::Message* message : selection) {
            parked->serials.push_back(message->serial);
        }
        core_.runtime.offload(
            Lane::bodies, [conversion, parked] { conversion.apply(parked->assembled); },
            [self = shared_from_this(), parked] {
                self->converted_ = parked;
                self->look_again();
            });
    }

    /// Nothing if it has to be read first.
    std::optional<Outcome<store::Content>> content_of(const store::Message& message) {
        std::optional<Loaded> loaded = std::exchange(loaded_, std::nullopt);
        if (loaded && loaded->serial == message.serial) {
            return std::move(loaded->content);
        }
        const store::Content* cached = core_.store.content_of(message);
        return cached != nullptr ? std::optional<Outcome<store::Content>>{*cached} : std::nullopt;
    }

    void load(const store::Message& message, const Selection& selection) {
        leave_waiters();
        std::array<const store::Message*, read_ahead_count> room{};
        std::span<const store::Message* const> likely_next{
            std::ranges::find(selection, &message) + 1, selection.end()};
        if (likely_next.empty()) {
            likely_next = following(message, room);
        }
        core_.store.load(message, likely_next,
                         [self = shared_from_this(),
                          serial = message.serial](const Outcome<store::Content>& content) {
                             self->loaded_ = Loaded{serial, content};
                             self->look_again();
                         });
    }

    /// What more gets like this one would take, if an index can tell.
    std::span<const store::Message*> following(const store::Message& message,
                                               std::span<const store::Message*> room) {
        if (filter_.accepts_all()) {
            return queue_.available.following(message, room);
        }
        std::size_t count = 0;
        if (filter_ == Filter{.correlation_id = filter_.correlation_id}) {
            for (const store::Message* next = queue_.available.find(filter_, rank_of(message));
                 next != nullptr && count < room.size();
                 next = queue_.available.find(filter_, rank_of(*next))) {
                room[count++] = next;
            }
        }
        return room.first(count);
    }

    /// A damaged message fails one get, and then stands aside so that those behind it can be got.
    Refusal give_up_on(const store::Message& message, const Refusal& cause) {
        const bool is_damaged = cause.reason == Reason::object_damaged;
        if (is_damaged) {
            queue_.available.erase(message);
            queue_.set_aside.push_back(&message);
        }
        return Refusal{
            cause.reason,
            fmt::format("message {} on {} cannot be read: {}{}",
                        to_hex(message.summary.message_id.bytes), queue_.name(), cause.explanation,
                        is_damaged ? "; it is kept, and gets pass over it until a restart" : "")};
    }

    void deliver(const Selection& selection, Assembled assembled) {
        Call<Delivery> call = finish();
        // A group's offsets count the bytes that are stored, whatever conversion made of them.
        const auto messages = std::span{selection}.first(assembled.parts);
        const Taken taken{messages, assembled.descriptor.group,
                          static_cast<std::uint32_t>(span_of(messages))};
        Outcome<Delivery> delivery = prepare_delivery(call.connection(), request_, queue_,
                                                      *selection.front(), std::move(assembled));
        if (!delivery || delivery->warning == Reason::truncated_msg_failed) {
            call.answer(std::move(delivery));
        } else if (request_.options.has(browse_options)) {
            browse(std::move(call), taken, std::move(*delivery));
        } else {
            remove(std::move(call), taken, std::move(*delivery));
        }
    }

    void browse(Call<Delivery> call, const Taken& taken, Delivery delivery) {
        const Outcome<void> marked =
            handle_.marks->apply(core_, request_.options, *taken.messages.front());
        if (marked) {
            move_cursor(taken);
            unlock(core_, handle_);
            if (request_.options.has(MQGMO_LOCK)) {
                lock(handle_, taken.messages);
            }
            core_.wakeups.run();
        }
        call.answer(marked.map([&] { return std::move(delivery); }));
    }

    void move_cursor(const Taken& taken) {
        handle_.context.reset();
        if (request_.options.has(MQGMO_BROWSE_MSG_UNDER_CURSOR)) {
            return;
        }
        const bool is_logical = request_.options.has(MQGMO_LOGICAL_ORDER);
        handle_.cursor = rank_of(*taken.messages.front());
        if (!is_logical || !handle_.browse_progress.is_unfinished()) {
            handle_.browse_from = handle_.cursor;
        }
        handle_.browse_progress.pass(taken.position, taken.length, {.is_logical = is_logical});
    }

    void remove(Call<Delivery> call, const Taken& taken, Delivery delivery) {
        // One that NPMCLASS(HIGH) has kept is persistent only to the store.
        const bool was_kept = taken.messages.front()->is_persistent() &&
                              delivery.descriptor.persistence != message::Persistence::persistent;
        const bool is_persistent =
            !was_kept && std::ranges::any_of(taken.messages, &store::Message::is_persistent);
        const GroupProgress::Manner manner{
            .is_logical = request_.options.has(MQGMO_LOGICAL_ORDER),
            .is_in_syncpoint =
                request_.options.has(MQGMO_SYNCPOINT) ||
                (request_.options.has(MQGMO_SYNCPOINT_IF_PERSISTENT) && is_persistent)};
        ConnectionState& connection = call.connection();
        const Outcome<Reason> warning =
            connection
                .check_room(taken.messages.size(), {.is_in_syncpoint = manner.is_in_syncpoint,
                                                    .is_persistent = is_persistent})
                .and_then([&] { return handle_.get_progress.check(manner); });
        if (!warning) {
            call.answer(failure_of(warning));
            return;
        }
        delivery.warning = delivery.warning == Reason::none ? *warning : delivery.warning;
        if (handle_.options().has(MQOO_SAVE_ALL_CONTEXT)) {
            handle_.context = {delivery.descriptor.identity, delivery.descriptor.origin};
        }
        if (manner.is_in_syncpoint) {
            connection.handles.note_get_in_syncpoint(handle_);
        }
        handle_.get_progress.pass(taken.position, taken.length, manner);
        take(std::move(call), taken, manner.is_in_syncpoint, std::move(delivery));
    }

    void take(Call<Delivery> call, const Taken& taken, bool is_in_syncpoint, Delivery delivery) {
        const bool was_locked = has_locked_any(handle_, taken.messages);
        const WallTime now = core_.runtime.wall_time();
        UnitOfWork work;
        for (const store::Message* message : taken.messages) {
            work.add_get(handle_.target(), *message);
            queue_.activity.note_get(*message, now);
            core_.totals.got.count(*message, now);
            if (is_in_syncpoint) {
                core_.store.count_delivery(*message);
            }
        }
        if (was_locked && unlock(core_, handle_)) {
            // The other segments of its message are for anyone now.
            core_.runtime.soon([&core = core_] { core.wakeups.run(); });
        }
        conclude_get(std::move(call), work, taken.messages, is_in_syncpoint, std::move(delivery));
    }

    Call<Delivery> call_;
    Core& core_;
    // A connection makes no other call meanwhile, so these stay.
    Handle& handle_;
    Queue& queue_;
    GetRequest request_;
    Filter filter_;
    Assembly assembly_;

    bool may_wait_;
    std::optional<Waiters::Ticket> ticket_;
    /// While it waits for a message, nothing else owns it.
    std::shared_ptr<Get> waiting_self_;
    std::optional<TimerId> timer_;
    /// The cache may have dropped this again by the time that the get goes on.
    std::optional<Loaded> loaded_;
    std::shared_ptr<Parked> converted_;
};

/// MQGMO_UNLOCK, which returns no message.
void only_unlock(Call<Delivery> call, Handle& handle) {
    Core& core = call.core();
    const bool was_locked = unlock(core, handle);
    core.wakeups.run();
    call.answer(Delivery{.warning = was_locked ? Reason::none : Reason::no_msg_locked});
}

}  // namespace

void get_message(Call<Delivery> call, HandleId handle, const GetRequest& request) {
    const Outcome<Filter> filter = check_get(call.connection(), handle, request);
    if (!filter) {
        call.answer(failure_of(filter));
        return;
    }
    Handle& open = *call.connection().handles.find(handle).value();
    if (request.options.has(MQGMO_UNLOCK)) {
        only_unlock(std::move(call), open);
    } else {
        std::make_shared<Get>(std::move(call), open, request, *filter)->start();
    }
}

}  // namespace quoin::engine
