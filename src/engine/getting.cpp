#include "engine/getting.hpp"

#include <array>
#include <optional>

#include <fmt/core.h>

#include "engine/delivery.hpp"
#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

/// How many messages to read from the disk together with one that is wanted now.
constexpr std::size_t read_ahead_count = 64;

Outcome<void> check_access(const Handle& handle, GetOptions options) {
    Outcome<void> allowed;
    if (options.has(browse_options | under_cursor_options)) {
        allowed = handle.require(MQOO_BROWSE, "MQOO_BROWSE", Reason::not_open_for_browse);
    }
    if (allowed && !options.has(browse_options)) {
        allowed = handle.require(input_options, "an input option", Reason::not_open_for_input);
    }
    return allowed;
}

Outcome<void> check_wait(const GetRequest& request) {
    if (request.options.has(MQGMO_WAIT) && request.wait_interval < MQWI_UNLIMITED) {
        return refuse(Reason::wait_interval_error,
                      fmt::format("WaitInterval is {}, and must be MQWI_UNLIMITED or at least 0",
                                  request.wait_interval));
    }
    return {};
}

Outcome<Filter> filter_for(const Core& core, const Handle& handle, const GetRequest& request) {
    if (request.options.has(under_cursor_options)) {
        return Filter{.rank = handle.cursor};
    }
    const Match& match = request.match;
    constexpr std::int32_t position_options = MQMO_MATCH_MSG_SEQ_NUMBER | MQMO_MATCH_OFFSET;
    if (match.options.has(~(MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID | MQMO_MATCH_GROUP_ID |
                            position_options | MQMO_MATCH_MSG_TOKEN))) {
        return refuse(Reason::match_options_error, "MatchOptions has a bit that does not exist");
    }
    if (match.options.has(position_options) ||
        (match.options.has(MQMO_MATCH_GROUP_ID) && !match.group_id.is_none())) {
        return unsupported("matching on a group, sequence number or offset");
    }
    Filter filter;
    if (match.options.has(MQMO_MATCH_MSG_ID)) {
        filter.message_id = match.message_id;
    }
    if (match.options.has(MQMO_MATCH_CORREL_ID)) {
        filter.correlation_id = match.correlation_id;
    }
    if (match.options.has(MQMO_MATCH_MSG_TOKEN) && !match.token.is_none()) {
        filter.rank = rank_in(core, match.token);
    }
    return filter;
}

/// A get holds nothing while it waits, for a message or for the disk. Each time that it wakes it
/// starts again from the top, so there is nothing to undo if the world has changed meanwhile.
class Get final : public Waiter, public Interruptible, public std::enable_shared_from_this<Get> {
public:
    Get(Call<Delivery> call, Handle& handle, const GetRequest& request, const Filter& filter)
        : call_(std::move(call)),
          core_(call_.core()),
          handle_(handle),
          queue_(*handle.target()),
          request_(request),
          filter_(filter),
          may_wait_(request.options.has(MQGMO_WAIT) && request.wait_interval != 0 &&
                    !request.options.has(under_cursor_options)) {}

    void start() {
        call_.connection().get_in_progress = weak_from_this();
        if (request_.options.has(MQGMO_BROWSE_FIRST)) {
            handle_.cursor = Rank::before_all;
        }
        look_again();
    }

    void look_again() override {
        const auto alive = shared_from_this();
        if (const Outcome<void> allowed = check_state(); !allowed) {
            finish().answer(failure_of(allowed));
            return;
        }
        const Rank after =
            request_.options.has(MQGMO_BROWSE_NEXT) ? handle_.cursor : Rank::before_all;
        if (const store::Message* message = core_.expiry.find_live(queue_, filter_, after)) {
            consider(*message);
        } else if (may_wait_) {
            wait();
        } else if (request_.options.has(under_cursor_options)) {
            finish().answer(refuse(Reason::no_msg_under_cursor));
        } else {
            finish().answer(refuse(Reason::no_msg_available));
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
    struct Loaded {
        store::Serial serial;
        Outcome<store::Content> content;
    };

    [[nodiscard]] Outcome<void> check_state() const {
        if (call_.connection().is_lost()) {
            return refuse(Reason::connection_broken);
        }
        if (core_.is_stopping) {
            return refuse(Reason::q_mgr_stopping);
        }
        return core_.check_quiescing(request_.options.has(MQGMO_FAIL_IF_QUIESCING))
            .and_then([&] { return handle_.check_current(); })
            .and_then([&] { return handle_.check_not_inhibited(MQIA_INHIBIT_GET); });
    }

    void wait() {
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

    void consider(const store::Message& message) {
        if (const store::Content* content = core_.store.content_of(message)) {
            deliver(message, *content);
        } else if (!loaded_ || loaded_->serial != message.serial) {
            load(message);
        } else if (loaded_->content) {
            deliver(message, *loaded_->content);
        } else {
            finish().answer(give_up_on(message, loaded_->content.error()));
        }
    }

    void load(const store::Message& message) {
        leave_waiters();
        std::array<const store::Message*, read_ahead_count> room{};
        const auto likely_next = queue_.available.following(
            message, std::span{room}.first(filter_.accepts_all() ? room.size() : 0));
        core_.store.load(message, likely_next,
                         [self = shared_from_this(),
                          serial = message.serial](const Outcome<store::Content>& content) {
                             self->loaded_ = Loaded{serial, content};
                             self->look_again();
                         });
    }

    /// A damaged message fails one get, and then stands aside so that those behind it can be got.
    tl::unexpected<Refusal> give_up_on(const store::Message& message, const Refusal& cause) {
        const bool is_damaged = cause.reason == Reason::object_damaged;
        if (is_damaged) {
            queue_.available.erase(message);
            queue_.set_aside.push_back(&message);
        }
        return refuse(
            cause.reason,
            fmt::format("message {} on {} cannot be read: {}{}",
                        to_hex(message.summary.message_id.bytes), queue_.name(), cause.explanation,
                        is_damaged ? "; it is kept, and gets pass over it until a restart" : ""));
    }

    void deliver(const store::Message& message, const store::Content& content) {
        Call<Delivery> call = finish();
        Outcome<Delivery> delivery =
            prepare_delivery(call.connection(), request_, queue_, message, content);
        if (!delivery || delivery->warning == Reason::truncated_msg_failed) {
            call.answer(std::move(delivery));
        } else if (request_.options.has(browse_options)) {
            handle_.cursor = rank_of(message);
            handle_.context.reset();
            call.answer(std::move(delivery));
        } else {
            remove(std::move(call), message, std::move(*delivery));
        }
    }

    void remove(Call<Delivery> call, const store::Message& message, Delivery delivery) {
        const bool is_in_syncpoint =
            request_.options.has(MQGMO_SYNCPOINT) ||
            (request_.options.has(MQGMO_SYNCPOINT_IF_PERSISTENT) && message.is_persistent());
        UnitOfWork& unit_of_work = call.connection().unit_of_work;
        if (auto room = is_in_syncpoint ? unit_of_work.check_room(core_) : Outcome<void>{}; !room) {
            call.answer(failure_of(room));
            return;
        }
        if (handle_.options().has(MQOO_SAVE_ALL_CONTEXT)) {
            handle_.context = {delivery.descriptor.identity, delivery.descriptor.origin};
        }
        if (is_in_syncpoint) {
            unit_of_work.add_get(handle_.target(), message);
            core_.store.count_delivery(message);
            call.answer(std::move(delivery));
        } else {
            UnitOfWork alone;
            alone.add_get(handle_.target(), message);
            alone.commit(core_, call.answer_later(std::move(delivery)));
        }
    }

    Call<Delivery> call_;
    Core& core_;
    // A connection makes no other call meanwhile, so these stay.
    Handle& handle_;
    Queue& queue_;
    GetRequest request_;
    Filter filter_;

    bool may_wait_;
    std::optional<Waiters::Ticket> ticket_;
    /// While it waits for a message, nothing else owns it.
    std::shared_ptr<Get> waiting_self_;
    std::optional<TimerId> timer_;
    /// The cache may have dropped this again by the time that the get goes on.
    std::optional<Loaded> loaded_;
};

}  // namespace

void get_message(Call<Delivery> call, HandleId handle, const GetRequest& request) {
    const Outcome<Handle*> found = call.connection().handles.find(handle);
    const Outcome<Filter> filter = found.and_then([&](const Handle* open) {
        return check_options(request.options)
            .and_then([&] { return check_access(*open, request.options); })
            .and_then([&] { return check_wait(request); })
            .and_then([&] { return filter_for(call.core(), *open, request); });
    });
    if (!filter) {
        call.answer(failure_of(filter));
        return;
    }
    std::make_shared<Get>(std::move(call), **found, request, *filter)->start();
}

}  // namespace quoin::engine
