#include "engine/staging.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/events/events.hpp"
#include "engine/opening.hpp"
#include "engine/places.hpp"
#include "engine/put_rules.hpp"
#include "engine/reports.hpp"
#include "engine/streaming.hpp"
#include "engine/transit/envelope.hpp"
#include "engine/triggering.hpp"
#include "message/correlation.hpp"
#include "message/delay_header.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

bool is_persistent(const Descriptor& descriptor) {
    return descriptor.persistence == message::Persistence::persistent;
}

Outcome<void> check_lasts(const Queue& queue) {
    if (is_temporary(queue.definition)) {
        return refuse(Reason::persistent_not_allowed,
                      fmt::format("{} is a temporary dynamic queue, which does not outlive a "
                                  "restart; use a model with DEFTYPE(PERMDYN)",
                                  queue.name()));
    }
    return {};
}

std::unique_ptr<store::Grouping> grouping_of(const Descriptor& descriptor) {
    const message::GroupPosition& group = descriptor.group;
    if (group.flags == MQMF_NONE) {
        return nullptr;
    }
    auto place = std::make_unique<store::Grouping>(group.id, group.sequence_number, group.offset,
                                                   group.flags);
    if (descriptor.type == MQMT_REPORT && (group.flags & MQMF_SEGMENT) != 0) {
        place->report = {descriptor.feedback, static_cast<std::uint32_t>(group.original_length)};
    }
    return place;
}

store::Summary summarise(const Descriptor& descriptor, const Queue& queue, WallTime now) {
    // A FIFO queue takes every message at its default priority, so that none overtakes another.
    const std::int32_t priority = queue.definition.integer(MQIA_MSG_DELIVERY_SEQUENCE) == MQMDS_FIFO
                                      ? queue.definition.integer(MQIA_DEF_PRIORITY)
                                      : std::min(descriptor.priority, highest_priority);
    return {.message_id = descriptor.message_id,
            .correlation_id = descriptor.correlation_id,
            .expires_at = expiry_time(descriptor.expiry, now),
            .queue = queue.id,
            .priority = static_cast<std::uint8_t>(priority),
            .reports_delivery = asks_for(Report::delivery, descriptor),
            .reports_expiry = asks_for(Report::expiry, descriptor),
            .grouping = grouping_of(descriptor)};
}

SharedBytes stored_form(const Descriptor& descriptor) {
    // Room for the longest descriptor, so that encoding allocates once.
    constexpr std::size_t longest = 384;
    Bytes bytes;
    bytes.reserve(longest);
    message::encode(descriptor, bytes);
    return SharedBytes::copy_of(bytes);
}

}  // namespace

SharedBytes Body::joined() const {
    if (front.empty()) {
        return rest;
    }
    Bytes whole;
    whole.reserve(front.size() + rest.size());
    Encoder output{whole};
    output.raw(front);
    output.raw(rest.view());
    return SharedBytes{std::move(whole)};
}

std::int64_t Staging::Item::length() const {
    const std::size_t headers =
        remote ? segments.count() * message::length_of_headers(descriptor) : 0;
    return static_cast<std::int64_t>(headers + front.size() + segments.whole_length());
}

void Staging::Item::hold_places(std::int32_t sign) const {
    const auto unstaged = static_cast<std::int32_t>(segments.count() - staged_count);
    queue->depth += sign * unstaged;
    queue->uncommitted += sign * unstaged;
    queue->bytes += unstaged > 0 ? sign * length() : 0;
}

Staging::~Staging() {
    give_up_places();
}

void Staging::give_up_places(std::size_t first_item) {
    for (; items_.size() > first_item; items_.pop_back()) {
        items_.back().hold_places(-1);
    }
}

Outcome<Staging::Item> Staging::item_for(QueueReference queue, const Descriptor& descriptor,
                                         Body body, OnTemporary on_temporary,
                                         const Destination* remote) const {
    const std::size_t headroom = remote != nullptr ? message::length_of_headers(descriptor) : 0;
    const bool must_last = is_persistent(descriptor) && on_temporary == OnTemporary::refuse;
    if (!body.front.empty() &&
        headroom + body.front.size() + body.rest.size() > longest_on(core_, *queue)) {
        body = body.joined();
    }
    return Segments::cut(core_, *queue, descriptor, std::move(body.rest), headroom)
        .and_then([&](Segments segments) {
            return (must_last ? check_lasts(*queue) : Outcome<void>{}).map([&] {
                Item item{std::move(queue), descriptor, std::move(segments), std::move(body.front)};
                item.descriptor.expiry =
                    capped(descriptor.expiry, item.queue->put_rules.expiry_cap);
                if (remote != nullptr) {
                    item.remote = *remote;
                }
                return item;
            });
        });
}

/// Its length has been checked against its target, and the queue where it waits sets no other
/// limit. It asks for no report there and does not expire, since it has not arrived.
Outcome<Staging::Item> Staging::delayed(Item item, OnTemporary on_temporary) const {
    auto waiting = open_delay_queue(core_);
    if (!waiting) {
        return failure_of(waiting);
    }
    Descriptor& descriptor = item.descriptor;
    if (const std::optional<Destination> remote = std::exchange(item.remote, std::nullopt)) {
        // Its route is settled now, so what waits is a message for the transmission queue.
        item.front = enclose(core_, *remote, descriptor, item.front, now_);
    }
    // By then its channel may have another queue, and only the shared one is sure to be watched.
    const std::optional<Label> label = std::exchange(item.label, std::nullopt);
    if (label) {
        label->apply_to(descriptor);
    }
    const Bytes header = message::write_delay_header({
        .target = QueueName{label ? shared_transmission_queue : item.queue->name()},
        .is_managed = on_temporary == OnTemporary::keep_until_restart,
        .expires_at = expiry_time(std::exchange(descriptor.expiry, MQEI_UNLIMITED), now_),
        .report = std::exchange(descriptor.report, MQRO_NONE),
        .correlation_id = descriptor.correlation_id,
        .next = message::Representation::of(descriptor),
    });
    descriptor.correlation_id = message::correlation_id_for(due_.value_or(now_));
    descriptor.format = message::DelayHeader::format;
    item.front.insert(item.front.begin(), header.begin(), header.end());
    item.queue = std::move(*waiting);
    return item;
}

Outcome<void> Staging::hold(Item item) {
    if (item.length() > item.queue->put_rules.byte_limit - item.queue->bytes) {
        return refuse_for_size(*item.queue);
    }
    if (Outcome<void> room = check_room(*item.queue, item.segments.count()); !room) {
        core_.events->note_full(item.queue);
        return room;
    }
    if (item.queue->is_command_queue) {
        item.descriptor.identity.accounting_token = std::exchange(voucher_, {});
    }
    if (!item.remote && Label::tie_in(item.descriptor) == Tie::letter &&
        is_for_transmission(*item.queue)) {
        // Its MQXQH was written by hand, so it cannot have the mark of a repository's letter.
        item.descriptor.origin.application_data = {};
    }
    (is_streaming_ ? copy_count_ : count_) += item.segments.count();
    items_.emplace_back(std::move(item)).hold_places(+1);
    return {};
}

Outcome<void> Staging::add(QueueReference queue, const Descriptor& descriptor, Body body,
                           OnTemporary on_temporary) {
    // A delayed message is streamed when it arrives, and its copy then has no more to wait for.
    if (!due_ || is_streaming_) {
        return add_now(std::move(queue), descriptor, std::move(body), on_temporary);
    }
    return item_for(std::move(queue), descriptor, std::move(body), on_temporary)
        .and_then([&](Item&& item) { return delayed(std::move(item), on_temporary); })
        .and_then([&](Item&& item) { return hold(std::move(item)); });
}

Outcome<void> Staging::add(const Handle& handle, const Descriptor& descriptor, Body body,
                           OnTemporary on_temporary) {
    if (handle.course) {
        return core_.clusters->router.passage_for(*handle.course, descriptor, earlier_)
            .and_then(
                [&](Passage&& way) { return add(std::move(way), descriptor, std::move(body)); });
    }
    if (!handle.remote) {
        return add(handle.target(), descriptor, std::move(body), on_temporary);
    }
    return hold_remote(
        item_for(handle.target(), descriptor, std::move(body), on_temporary, &*handle.remote),
        on_temporary);
}

Outcome<void> Staging::add(Passage passage, const Descriptor& descriptor, Body body) {
    if (!passage.remote) {
        return add(std::move(passage.queue), descriptor, std::move(body));
    }
    Outcome<Item> item = item_for(std::move(passage.queue), descriptor, std::move(body),
                                  OnTemporary::refuse, &*passage.remote);
    if (item) {
        // Segments are of no use apart.
        item->label = {passage.label.channel,
                       item->segments.count() > 1 ? Tie::member : passage.label.tie};
        staged_.keep(std::move(passage.token));
    }
    return hold_remote(std::move(item), OnTemporary::refuse);
}

Outcome<void> Staging::hold_remote(Outcome<Item> item, OnTemporary on_temporary) {
    if (item && due_ && !is_streaming_) {
        item = delayed(std::move(*item), on_temporary);
    }
    return item ? hold(std::move(*item)) : failure_of(item);
}

Outcome<void> Staging::add(const QueueName& queue, const QueueManagerName& queue_manager,
                           const Descriptor& descriptor, Body body) {
    const std::optional<WallTime> due = std::exchange(due_, std::nullopt);
    Outcome<void> added =
        open_for_own_put(core_, queue, queue_manager).and_then([&](const auto& handle) {
            Descriptor limited = descriptor;
            limited.expiry = capped(descriptor.expiry, expiry_cap_of(*handle));
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return add(*handle, limited, std::move(body));
            });
        });
    due_ = due;
    return added;
}

Outcome<void> Staging::add_now(QueueReference queue, const Descriptor& descriptor, Body body,
                               OnTemporary on_temporary) {
    if (!queue->put_rules.streams) {
        Outcome<Item> item = item_for(std::move(queue), descriptor, std::move(body), on_temporary);
        return item ? hold(std::move(*item)) : failure_of(item);
    }
    if (is_streaming_) {
        return refuse_chain(*queue);
    }
    return item_for(queue, descriptor, body, on_temporary)
        .and_then([&](Item&& item) { return hold(std::move(item)); })
        .and_then([&] { return stream(*queue, descriptor, body); });
}

/// Adds the copy of the last item. A refusal takes that item back.
Outcome<void> Staging::stream(Queue& source, const Descriptor& descriptor, const Body& body) {
    const std::size_t first_copy = items_.size();
    const std::size_t earlier_copies = copy_count_;
    is_streaming_ = true;
    const Outcome<void> copied = add_streamed_copy(*this, source, descriptor, body);
    is_streaming_ = false;
    if (copied) {
        source.is_missing_copies = false;
        return {};
    }
    give_up_places(first_copy);
    copy_count_ = earlier_copies;
    Outcome<void> settled = settle_missed_copy(core_, source, copied.error());
    if (!settled) {
        count_ -= items_.back().segments.count();
        give_up_places(first_copy - 1);
    }
    return settled;
}

void Staging::add_arrival_reports() {
    // Copies, because the reports join the items.
    std::vector<Item> reported;
    std::ranges::copy_if(items_, std::back_inserter(reported), [](const Item& item) {
        return !item.remote && asks_for(Report::arrival, item.descriptor);
    });
    for (const Item& item : reported) {
        for (std::size_t number = 0; number < item.segments.count(); ++number) {
            add_report(*this, Report::arrival, item.segments.descriptor(item.descriptor, number),
                       item.body(number));
        }
    }
}

void Staging::stage(std::unique_ptr<Staging> self, Callback<Outcome<UnitOfWork>> done) {
    self->done_ = std::move(done);
    self->add_arrival_reports();
    stage_next(std::move(self));
}

/// The stack does not grow with the count: the store answers a put that is made from one of its
/// answers only after that answer has returned.
void Staging::stage_next(std::unique_ptr<Staging> self) {
    if (self->next_item_ == self->items_.size()) {
        self->items_.clear();
        self->staged_.note_copies(self->copy_count_);
        self->done_(std::move(self->staged_));
        return;
    }
    const Item& item = self->items_[self->next_item_];
    Descriptor descriptor = item.segments.descriptor(item.descriptor, item.staged_count);
    const Body body{item.remote
                        ? enclose(self->core_, *item.remote, descriptor, item.front, self->now_)
                        : item.front,
                    item.segments.body(item.staged_count)};
    if (item.label) {
        item.label->apply_to(descriptor);
    }
    store::Summary summary = summarise(descriptor, *item.queue, self->now_);
    store::Content content{stored_form(descriptor), body.joined()};
    summary.has_regular_correlation =
        message::has_regular_correlation(descriptor, content.body.view());
    const auto durability = is_persistent(descriptor) && !is_temporary(item.queue->definition)
                                ? store::Durability::persistent
                                : store::Durability::transient;
    store::Store& store = self->core_.store;
    store.stage(std::move(summary), durability, std::move(content),
                [self = std::move(self)](const Outcome<const store::Message*>& staged) mutable {
                    if (staged) {
                        self->accept(**staged);
                        stage_next(std::move(self));
                    } else {
                        self->abandon(staged.error());
                    }
                });
}

void Staging::accept(const store::Message& segment) {
    Item& item = items_[next_item_];
    staged_.add_put(item.queue, segment);
    item.queue->activity.note_put(segment, now_, item.queue->depth == 1);
    core_.totals.put.count(segment, now_);
    item.queue->interval.highest_depth =
        std::max(item.queue->interval.highest_depth, item.queue->depth);
    if (item.queue->reports_high_depth) {
        core_.events->note_put(*item.queue);
    }
    core_.arrivals.note(segment.serial, now_);
    if (triggers_ != Triggers::never) {
        if (std::optional<Trigger> trigger = trigger_for_put(core_, *item.queue, segment)) {
            trigger->may_cause_another = triggers_ == Triggers::freely;
            staged_.add_trigger(std::move(*trigger));
        }
    }
    if (++item.staged_count == item.segments.count()) {
        // Its segments now count for themselves.
        item.queue->bytes -= item.length();
        ++next_item_;
    }
}

void Staging::abandon(const Refusal& refusal) {
    give_up_places();
    staged_.back_out(
        core_, [done = std::move(done_), refusal]() mutable { done(tl::unexpected{refusal}); });
}

}  // namespace quoin::engine
