#include "engine/staging.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/opening.hpp"
#include "engine/reports.hpp"
#include "engine/triggering.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

bool is_persistent(const Descriptor& descriptor) {
    return descriptor.persistence == message::Persistence::persistent;
}

Outcome<void> check_queue_takes(const Queue& queue, std::size_t count, bool is_persistent) {
    if (is_persistent && is_temporary(queue.definition)) {
        return refuse(Reason::persistent_not_allowed,
                      fmt::format("{} is a temporary dynamic queue, which does not outlive a "
                                  "restart; use a model with DEFTYPE(PERMDYN)",
                                  queue.name()));
    }
    const std::int32_t limit = queue.definition.integer(MQIA_MAX_Q_DEPTH);
    if (std::cmp_greater(static_cast<std::size_t>(queue.depth) + count, limit)) {
        return refuse(Reason::q_full, fmt::format("{} holds {} messages, and {} more would pass "
                                                  "MAXDEPTH({}); get some, or raise it with {}",
                                                  queue.name(), queue.depth, count, limit,
                                                  queue.alter_command("MAXDEPTH(n)")));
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

void Staging::Item::hold_places(std::int32_t sign) const {
    const auto unstaged = static_cast<std::int32_t>(segments.count() - staged_count);
    queue->depth += sign * unstaged;
    queue->uncommitted += sign * unstaged;
}

Staging::~Staging() {
    give_up_places();
}

void Staging::give_up_places() {
    for (const Item& item : items_) {
        item.hold_places(-1);
    }
    items_.clear();
}

Outcome<void> Staging::add(QueueReference queue, const Descriptor& descriptor, Body body,
                           OnTemporary on_temporary) {
    const bool must_last = is_persistent(descriptor) && on_temporary == OnTemporary::refuse;
    if (!body.front.empty() && body.front.size() + body.rest.size() > longest_on(core_, *queue)) {
        body = body.joined();
    }
    return Segments::cut(core_, *queue, descriptor, std::move(body.rest))
        .and_then([&](Segments segments) {
            return check_queue_takes(*queue, segments.count(), must_last).map([&] {
                count_ += segments.count();
                items_.push_back(
                    {std::move(queue), descriptor, std::move(segments), std::move(body.front)});
                items_.back().hold_places(+1);
            });
        });
}

Outcome<void> Staging::add(const QueueName& queue, const QueueManagerName& queue_manager,
                           const Descriptor& descriptor, Body body) {
    return open_for_own_put(core_, queue, queue_manager)
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return add(handle->target(), descriptor, std::move(body));
            });
        });
}

void Staging::add_arrival_reports() {
    // Copies, because the reports join the items.
    std::vector<Item> reported;
    std::ranges::copy_if(items_, std::back_inserter(reported), [](const Item& item) {
        return asks_for(Report::arrival, item.descriptor);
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
        self->done_(std::move(self->staged_));
        return;
    }
    const Item& item = self->items_[self->next_item_];
    const Descriptor descriptor = item.segments.descriptor(item.descriptor, item.staged_count);
    store::Summary summary = summarise(descriptor, *item.queue, self->now_);
    store::Content content{stored_form(descriptor), item.body(item.staged_count)};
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
    if (triggers_ != Triggers::never) {
        if (std::optional<Trigger> trigger = trigger_for_put(core_, *item.queue, segment)) {
            trigger->may_cause_another = triggers_ == Triggers::freely;
            staged_.add_trigger(std::move(*trigger));
        }
    }
    if (++item.staged_count == item.segments.count()) {
        ++next_item_;
    }
}

void Staging::abandon(const Refusal& refusal) {
    give_up_places();
    staged_.back_out(
        core_, [done = std::move(done_), refusal]() mutable { done(tl::unexpected{refusal}); });
}

}  // namespace quoin::engine
