// What applications put in a storm, with every kind of binding.
#include <fmt/core.h>

#include "engine/clustering/console.hpp"
#include "tests/convergence/storm.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {

void ClusterStorm::produce(Resident& resident) {
    const std::string& host = resident.node.host;
    if (random_.one_in(8)) {
        return enquire(resident);
    }
    if (random_.one_in(5)) {
        return put_one(resident);
    }
    if (!producers_.contains(host) || random_.one_in(2)) {
        producers_.erase(host);
        open(resident);
    }
    for (int count = random_.one_of({1, 2, 6}); count > 0 && producers_.contains(host); --count) {
        if (!put(resident, producers_.at(host))) {
            producers_.erase(host);
        }
    }
}

bool ClusterStorm::note_answer(Resident& resident, const std::string& queue,
                               const Outcome<void>& outcome) {
    const Reason reason = outcome ? Reason::none : outcome.error().reason;
    resident.mentioned.insert(queue);
    // With a queue of its own, it need not have asked.
    if (outcome && resident.is_joined &&
        resident.node.queue_manager().stored(objects::Family::queue, queue) == nullptr) {
        tally_["first uses of a name"] += resident.used.insert(queue).second ? 1 : 0;
    }
    switch (reason) {
        case Reason::none:
            return true;
        case Reason::cluster_resolution_error:
            ++tally_["calls that no repository answered"];
            return false;
        case Reason::unknown_object_name:
        case Reason::cluster_put_inhibited:
        case Reason::put_inhibited:
        case Reason::q_space_not_available:
            return false;
        default:
            must(outcome);
            return false;
    }
}

void ClusterStorm::open(Resident& resident) {
    const std::string queue = any_queue();
    const std::int32_t binding =
        random_.one_of({MQOO_BIND_ON_OPEN, MQOO_BIND_NOT_FIXED, MQOO_BIND_ON_GROUP});
    const auto opened = resident.node.application().open(queue, MQOO_OUTPUT | binding);
    if (note_answer(resident, queue, opened.map([](const engine::Opened&) {}))) {
        producers_[resident.node.host] = {
            std::make_unique<Output>(resident.node, *opened), queue, binding,
            binding == MQOO_BIND_ON_OPEN
                ? parcels_.new_party(std::string{opened->resolved.queue_manager.view()})
                : Parcels::no_party};
    }
}

bool ClusterStorm::put(Resident& resident, Producer& producer) {
    const bool is_group = producer.binding == MQOO_BIND_ON_GROUP;
    const Parcels::Party party = is_group ? parcels_.new_party() : producer.party;
    for (int left = is_group ? 3 : 1; left > 0; --left) {
        message::Descriptor descriptor = persistent;
        if (is_group) {
            descriptor.group.flags = left == 1 ? MQMF_LAST_MSG_IN_GROUP : MQMF_MSG_IN_GROUP;
        }
        const auto accepted = producer.output->try_put(parcels_.next_text(), descriptor,
                                                       is_group ? MQPMO_LOGICAL_ORDER : 0);
        if (!accepted) {
            parcels_.note_refused();
            return false;
        }
        parcels_.note_put(resident.node, producer.queue, party);
    }
    ++tally_[is_group                                ? "groups put"
             : producer.binding == MQOO_BIND_ON_OPEN ? "messages put, bound"
                                                     : "messages put, not fixed"];
    return true;
}

void ClusterStorm::put_one(Resident& resident) {
    const std::string queue = any_queue();
    const auto outcome =
        resident.node.try_put({.name = QueueName{queue}}, parcels_.next_text(), persistent);
    if (note_answer(resident, queue, outcome)) {
        ++tally_["messages put, not fixed"];
        parcels_.note_put(resident.node, queue, Parcels::no_party);
    } else {
        parcels_.note_refused();
    }
}

/// Nothing waits for the answer, so a fault can come between it and the question.
void ClusterStorm::enquire(Resident& resident) {
    const std::string queue = any_queue();
    resident.mentioned.insert(queue);
    resident.node.queue_manager().clusters().explain_route({.name = QueueName{queue}},
                                                           [](const auto&) {});
}

}  // namespace quoin::simulation
