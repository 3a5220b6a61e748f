#include "tests/simulation/model.hpp"

#include <algorithm>
#include <cstring>

#include "base/codec.hpp"

namespace quoin::simulation {
namespace {

bool is(const Unit& unit, std::initializer_list<Fate> fates) {
    return unit && std::ranges::find(fates, unit->fate) != fates.end();
}

bool is_undecided(const Unit& unit) {
    return is(unit, {Fate::open, Fate::prepared});
}

bool may_be_visible(const ModelMessage& message, WallTime now) {
    return is(message.put_by, {Fate::committing, Fate::revealed, Fate::committed}) &&
           (!message.got_by || is(message.got_by, {Fate::backing_out, Fate::backed_out})) &&
           now < message.expires_at;
}

bool must_be_visible(const ModelMessage& message, WallTime now) {
    return is(message.put_by, {Fate::revealed, Fate::committed}) &&
           (!message.got_by || is(message.got_by, {Fate::backed_out})) && message.claims == 0 &&
           now < message.expires_at;
}

bool matches(const Wanted& wanted, const ModelMessage& message) {
    return wanted.queue == message.queue && wanted.refused_priority != message.priority &&
           (wanted.correlation_id.is_none() || wanted.correlation_id == message.correlation_id) &&
           (wanted.message_id.is_none() || wanted.message_id == message.id);
}

bool must_precede(const ModelMessage& first, const ModelMessage& second) {
    return first.priority > second.priority ||
           (first.priority == second.priority && first.put_ended < second.put_began);
}

std::uint64_t number_of(const engine::Delivery& delivery) {
    const auto body_number = Decoder{delivery.data.view()}.read<std::uint64_t>();
    if (delivery.descriptor.origin.application_type != MQAT_BROKER) {
        return body_number;
    }
    return body_number +
           (std::ranges::find(queue_names, delivery.resolved_queue.view()) - queue_names.begin());
}

}  // namespace

void expect(bool holds, const char* promise, std::uint64_t message) {
    if (!holds) {
        throw Violation{std::string{"expected that "} + promise +
                        (message != 0 ? " (message " + std::to_string(message) + ")" : "")};
    }
}

Bytes body_of(std::uint64_t number, std::size_t size) {
    Bytes body(size);
    std::uint64_t word = number;
    for (std::size_t offset = 0; offset < size; offset += sizeof word) {
        std::memcpy(&body[offset], &word, std::min(sizeof word, size - offset));
        // Some bodies are zeros, which must not be taken for space that was never written.
        word = number % 5 == 0 ? 0 : (word * 6364136223846793005U) + 1442695040888963407U;
    }
    return body;
}

std::uint64_t Model::begin_put(ModelMessage message) {
    message.number = message.body_number = ++last_number_;
    message.put_began = ++ticks_;
    messages_.emplace(last_number_, std::move(message));
    return last_number_;
}

void Model::end_put(std::uint64_t number, const Outcome<engine::Accepted>& outcome) {
    end_staging(number, outcome.has_value());
    if (outcome) {
        note_id(messages_.at(number), outcome->descriptor.message_id);
    }
}

std::uint64_t Model::begin_publication(ModelMessage message) {
    message.body_number = last_number_ + 1;
    message.put_began = ++ticks_;
    for (; message.queue < sink; ++message.queue) {
        message.number = last_number_ = message.body_number + message.queue;
        messages_.emplace(message.number, message);
    }
    return message.body_number;
}

void Model::end_publication(std::uint64_t number, bool is_accepted) {
    for (std::uint64_t copy = number; copy < number + sink; ++copy) {
        if (messages_.contains(copy)) {
            end_staging(copy, is_accepted);
        }
    }
}

void Model::end_staging(std::uint64_t number, bool is_accepted) {
    ModelMessage& message = messages_.at(number);
    if (is_accepted) {
        message.put_ended = ++ticks_;
    } else {
        expect(!message.got_by && message.id.is_none(), "a refused put is never seen", number);
        messages_.erase(number);
    }
}

void Model::note_id(ModelMessage& message, const MessageId& id) {
    if (message.id.is_none()) {
        expect(ids_ever_used_.insert(id).second, "a MsgId is never made twice", message.number);
        message.id = id;
    }
    expect(!id.is_none() && message.id == id, "a message keeps its MsgId", message.number);
}

ModelMessage& Model::check_shown(const Wanted& wanted, const engine::Delivery& delivery,
                                 WallTime now) {
    const std::uint64_t number = number_of(delivery);
    const auto found = messages_.find(number);
    expect(found != messages_.end() && may_be_visible(found->second, now),
           "a message is shown only while it is committed, not got and not expired", number);
    ModelMessage& message = found->second;
    const message::Descriptor& descriptor = delivery.descriptor;
    note_id(message, descriptor.message_id);
    expect(matches(wanted, message), "a get returns what it asked for", number);
    expect(text_of(delivery.data.view()) == text_of(body_of(message.body_number, message.size)),
           "a body is whole", number);
    expect(
        descriptor.priority == message.priority &&
            descriptor.correlation_id == message.correlation_id &&
            (descriptor.persistence == message::Persistence::persistent) == message.is_persistent,
        "a descriptor is as it was put", number);
    expect(descriptor.backout_count == message.deliveries, "each backout is counted", number);
    if (message.put_by->fate == Fate::committing) {
        message.put_by->fate = Fate::revealed;
    }
    return message;
}

void Model::check_first(const Wanted& wanted, const ModelMessage* delivered, WallTime now) const {
    for (const auto& [number, message] : messages_) {
        if (matches(wanted, message) && must_be_visible(message, now)) {
            expect(delivered != nullptr, "a get finds a message that is available", number);
            expect(!must_precede(message, *delivered), "messages come in order", number);
        }
    }
}

void Model::take(ModelMessage& message, const Unit& unit) {
    message.got_by = unit;
    ++message.deliveries;
    unit->gets.push_back(message.number);
}

void Model::confirm_backout(const Unit& unit) {
    unit->fate = Fate::backed_out;
    for (const std::uint64_t number : unit->gets) {
        if (const auto found = messages_.find(number);
            found != messages_.end() && found->second.got_by == unit) {
            found->second.confirmed_backouts = found->second.deliveries;
        }
    }
}

void Model::take_all(std::size_t queue, const Unit& unit) {
    for (auto& [number, message] : messages_) {
        if (message.queue == queue) {
            message.got_by = unit;
        }
    }
}

void Model::audit(const Contents& contents, After event, WallTime now) {
    if (event == After::a_crash) {
        apply_crash();
    }
    Present present;
    for (const auto& shown : contents) {
        for (const engine::Delivery& delivery : shown) {
            expect(present.insert(number_of(delivery)).second, "no message is there twice",
                   number_of(delivery));
        }
    }
    settle_units(present, now);
    for (std::size_t queue = 0; queue < contents.size(); ++queue) {
        check_queue(queue, contents[queue], event, now);
    }
    for (auto& [number, message] : messages_) {
        expect(!must_be_visible(message, now) || present.contains(number),
               "a committed message is never lost", number);
    }
    std::erase_if(messages_, [&](const auto& entry) {
        const ModelMessage& message = entry.second;
        return !present.contains(entry.first) && !is_undecided(message.put_by) &&
               !is_undecided(message.got_by);
    });
    for (auto& [number, message] : messages_) {
        message.claims = 0;
    }
}

void Model::apply_crash() {
    std::erase_if(messages_, [](const auto& entry) { return !entry.second.is_persistent; });
    for (auto& [number, message] : messages_) {
        for (const Unit& unit : {message.put_by, message.got_by}) {
            if (is(unit, {Fate::open})) {
                unit->fate = Fate::backed_out;
            }
        }
    }
}

/// A unit in doubt is settled by the first of its messages. If the others disagree, the checks that
/// follow find a message lost or shown that should not be.
void Model::settle_units(const Present& present, WallTime now) {
    for (auto& [number, message] : messages_) {
        const bool is_evidence = now < message.expires_at && message.claims == 0;
        if (is(message.put_by, {Fate::committing}) && is_evidence) {
            message.put_by->fate = present.contains(number) ? Fate::committed : Fate::backed_out;
        }
        if (is(message.got_by, {Fate::committing}) && is_evidence) {
            message.got_by->fate = present.contains(number) ? Fate::backed_out : Fate::committed;
        }
    }
    for (auto& [number, message] : messages_) {
        // Its being there is evidence even if a get had asked for it.
        if (is(message.got_by, {Fate::backing_out}) ||
            (is(message.got_by, {Fate::committing}) && present.contains(number))) {
            message.got_by->fate = Fate::backed_out;
        }
    }
}

void Model::check_queue(std::size_t queue, const std::vector<engine::Delivery>& shown, After event,
                        WallTime now) {
    const ModelMessage* previous = nullptr;
    for (const engine::Delivery& delivery : shown) {
        const auto found = messages_.find(number_of(delivery));
        if (event == After::a_crash && found != messages_.end()) {
            ModelMessage& message = found->second;
            const std::int32_t count = delivery.descriptor.backout_count;
            expect(count >= message.confirmed_backouts && count <= message.deliveries,
                   "a confirmed backout is still counted after a crash", message.number);
            message.deliveries = message.confirmed_backouts = count;
        }
        const ModelMessage& message = check_shown({.queue = queue}, delivery, now);
        expect(previous == nullptr || !must_precede(message, *previous), "a queue is in order",
               message.number);
        previous = &message;
    }
}

std::int32_t Model::depth(std::size_t queue) const {
    std::size_t segments = 0;
    for (const auto& [number, message] : messages_) {
        if (message.queue == queue && !is_undecided(message.got_by)) {
            segments += (message.size + longest_segment - 1) / longest_segment;
        }
    }
    return static_cast<std::int32_t>(segments);
}

ModelMessage* Model::find_from(std::uint64_t number) {
    const auto found = messages_.lower_bound(number);
    return found == messages_.end() || found->second.id.is_none() ? nullptr : &found->second;
}

}  // namespace quoin::simulation
