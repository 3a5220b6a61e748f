#include "engine/sieve.hpp"

#include <algorithm>
#include <utility>

#include "engine/delivery.hpp"
#include "engine/handle.hpp"
#include "message/correlation.hpp"

namespace quoin::engine {

Outcome<std::unique_ptr<Sieve>> Sieve::for_open(const ObjectReference& object,
                                                OpenOptions options) {
    if (message::Selector::is_blank(object.selection)) {
        return nullptr;
    }
    if (object.type != MQOT_Q || !options.has(input_options | MQOO_BROWSE)) {
        return refuse(Reason::selector_invalid_for_type,
                      "a SelectionString is only for a queue that is opened for input or browse");
    }
    return message::Selector::parse(object.selection).map([](message::Selector&& selector) {
        return std::make_unique<Sieve>(std::move(selector));
    });
}

Sieve::Sieve(message::Selector selector)
    : selector_(std::move(selector)), required_(selector_.required_identifiers()) {}

Filter Sieve::narrowed(Filter filter) const {
    if (filter.message_id.is_none()) {
        filter.message_id = required_.message_id;
    }
    if (filter.correlation_id.is_none()) {
        filter.correlation_id = required_.correlation_id;
    }
    filter.correlation_hint =
        message::correlation_id_for_text(selector_.required_correlation_text());
    return filter;
}

const store::Message* Sieve::find(Core& core, Queue& queue, const Filter& filter, Rank after,
                                  std::size_t& remaining) {
    const auto next = [&](Rank last) { return core.expiry.find_live(queue, filter, last); };
    const auto refuses = [&](const store::Message& message) {
        const store::Content* content =
            remaining == 0 || has_accepted(message) ? nullptr : core.store.content_of(message);
        if (content == nullptr) {
            return false;
        }
        remaining -= std::min(remaining, 1 + (content->body.size() / bytes_per_message));
        return !examine(core, queue, message, *content);
    };
    return refused_.find(queue.available, {next, refuses, filter == narrowed({})}, after);
}

bool Sieve::examine(const Core& core, const Queue& queue, const store::Message& message,
                    const store::Content& content) {
    Result<message::Descriptor> descriptor = message::decode_descriptor(content.header.view());
    if (descriptor) {
        bring_up_to_date(*descriptor, core, message);
    }
    // One that is damaged is let through, for the get to report and set aside.
    const bool is_accepted = !descriptor || selector_.matches(*descriptor, content.body.view());
    if (is_accepted) {
        accepted_.add(message, queue.available);
    } else {
        refused_.add(rank_of(message));
    }
    return is_accepted;
}

}  // namespace quoin::engine
