#include "engine/waiters.hpp"

namespace quoin::engine {
namespace {

constexpr std::uint64_t any_message = 0;

}  // namespace

Waiters::Arrival Waiters::Arrival::of(const store::Message& message) {
    return {rank_of(message), hash_of(message.summary.message_id.bytes),
            hash_of(message.summary.correlation_id.bytes),
            !message.summary.has_regular_correlation};
}

Waiters::Ticket Waiters::join(Waiter& waiter, const Filter& filter) {
    Ticket ticket{any_message, ++arrivals_};
    if (!filter.message_id.is_none()) {
        ticket.first = hash_of(filter.message_id.bytes);
    } else if (!filter.correlation_id.is_none()) {
        ticket.first = hash_of(filter.correlation_id.bytes);
    } else if (!filter.correlation_hint.is_none()) {
        ticket.first = hash_of(filter.correlation_hint.bytes);
        has_had_hints_ = true;
    }
    waiters_.emplace(ticket, &waiter);
    return ticket;
}

// A waiter that wakes may change the list in any way, so these hold a ticket and not an iterator.

void Waiters::offer(const Arrival& arrival, const MessageIndex& messages) {
    for (const std::uint64_t wanted :
         {arrival.message_id_hash, arrival.correlation_id_hash, any_message}) {
        for (auto next = waiters_.upper_bound({wanted, 0});
             next != waiters_.end() && next->first.first == wanted;) {
            if (!messages.contains(arrival.rank)) {
                return;
            }
            const Ticket ticket = next->first;
            next->second->look_again();
            next = waiters_.upper_bound(ticket);
        }
    }
    if (arrival.is_beyond_hints && has_had_hints_ && messages.contains(arrival.rank)) {
        wake_all();
    }
}

void Waiters::wake_all() {
    for (auto next = waiters_.begin(); next != waiters_.end();) {
        const Ticket ticket = next->first;
        next->second->look_again();
        next = waiters_.upper_bound(ticket);
    }
}

}  // namespace quoin::engine
