#include "tests/simulation/administrator.hpp"

#include <cmqcfc.h>

#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {

using objects::Family;

void Administrator::audit(Model::After event) {
    if (event == Model::After::a_crash) {
        check_definitions();
        define_queues();
    }
    world_.model.audit(browse_everything(), event, rig_.runtime.wall_time());
    for (std::size_t queue = 0; queue < queue_names.size(); ++queue) {
        expect(attribute(queue_names.at(queue), MQIA_CURRENT_Q_DEPTH) == world_.model.depth(queue),
               "a queue's depth is right");
    }
}

std::int32_t Administrator::attribute(std::string_view queue, objects::Selector selector) const {
    const auto definition = rig_.queue_manager->describe(Family::queue, queue);
    expect(definition.has_value(), "a queue that was defined exists");
    return definition->integer(selector);
}

void Administrator::check_definitions() {
    if (!are_queues_confirmed_) {
        return;
    }
    const std::int32_t stored = attribute(queue_names[0], MQIA_BACKOUT_THRESHOLD);
    expect(stored >= alterations_confirmed_ && stored <= alterations_made_,
           "a confirmed alteration survives");
    alterations_made_ = alterations_confirmed_ = stored;
}

Outcome<void> Administrator::define(std::string_view queue) {
    objects::Definition definition{objects::Kind::local_queue, queue};
    definition.set(MQIA_MAX_MSG_LENGTH, static_cast<std::int32_t>(longest_segment));
    return rig_.queue_manager->define(std::move(definition), {});
}

Outcome<void> Administrator::subscribe(std::size_t queue) {
    objects::Definition definition{objects::Kind::subscription, queue_names.at(queue)};
    definition.set(MQCA_TOPIC_STRING, std::string{subscribed_patterns.at(queue)});
    definition.set(MQCACF_DESTINATION, std::string{queue_names.at(queue)});
    // Its copies then keep the publisher's CorrelId.
    definition.set(MQBACF_DESTINATION_CORREL_ID, to_hex(CorrelationId{}.bytes));
    return rig_.queue_manager->define(std::move(definition), {});
}

void Administrator::define_queues() {
    if (!rig_.queue_manager->describe(Family::queue, queue_names[sink])) {
        // Nothing has been done since the restart, so the store does not yet know of a full disk.
        expect(define(queue_names[sink]).has_value(), "the sink can be defined");
    }
    if (are_queues_confirmed_) {
        return;
    }
    for (std::size_t queue = 0; queue < sink; ++queue) {
        expect(define(queue_names.at(queue)).has_value(), "a queue can be defined");
        expect(subscribe(queue).has_value(), "a subscription can be defined");
    }
    // Without them a checkpoint is small, and so is the reserve, which is the harder case.
    if (rig_.random.one_in(2)) {
        for (const auto& queue : rig_.queue_manager->describe_all(Family::queue, "SYSTEM.")) {
            static_cast<void>(
                rig_.queue_manager->remove(Family::queue, queue.name(), engine::Purge::no));
        }
    }
    rig_.await_durable();
    are_queues_confirmed_ = true;
}

void Administrator::alter_a_definition() {
    auto definition = rig_.queue_manager->describe(Family::queue, queue_names[0]).value();
    definition.set(MQIA_BACKOUT_THRESHOLD, ++alterations_made_);
    expect(rig_.queue_manager->define(definition, {.mode = engine::DefineMode::alter}).has_value(),
           "a queue can be altered");
    rig_.queue_manager->when_durable([this, made = alterations_made_] {
        alterations_confirmed_ = std::max(alterations_confirmed_, made);
    });
}

void Administrator::empty_the_sink() {
    engine::QueueManager& queue_manager = *rig_.queue_manager;
    const bool should_delete = !world_.habits.fills_disk && rig_.random.one_in(2);
    const Outcome<void> emptied =
        should_delete ? queue_manager.remove(Family::queue, queue_names[sink], engine::Purge::yes)
                            .and_then([this] { return define(queue_names[sink]); })
                      : queue_manager.clear(QueueName{queue_names[sink]});
    if (!emptied) {
        expect(emptied.error().reason == Reason::object_in_use,
               "only uncommitted puts stop a clear");
        return;
    }
    const Unit unit = std::make_shared<UnitState>(Fate::committing);
    world_.model.take_all(sink, unit);
    queue_manager.when_durable([unit] { unit->fate = Fate::committed; });
}

Model::Contents Administrator::browse_everything() {
    Application application{rig_};
    Model::Contents contents;
    for (const std::string_view queue : queue_names) {
        const engine::HandleId handle = application.open(queue, MQOO_BROWSE).value().handle;
        auto& shown = contents.emplace_back();
        Outcome<engine::Delivery> next;
        while ((next = application.get(handle, {.options = {MQGMO_BROWSE_NEXT | MQGMO_COMPLETE_MSG |
                                                            MQGMO_NO_PROPERTIES},
                                                .buffer_length = UINT32_MAX}))) {
            shown.push_back(std::move(*next));
        }
        if (next.error().reason != Reason::no_msg_available) {
            throw Violation{"a browse was refused: " + next.error().explanation};
        }
    }
    return contents;
}

void Administrator::check_that_space_comes_back() {
    Application application{rig_};
    for (const std::string_view queue : queue_names) {
        const engine::HandleId handle = application.open(queue, MQOO_INPUT_SHARED).value().handle;
        while (application.get(handle, {.buffer_length = UINT32_MAX})) {
        }
    }
    const engine::PutRequest request{
        .descriptor = {.persistence = message::Persistence::persistent}};
    expect(application.put_one(queue_names[0], request).has_value(),
           "puts work again once the queues are empty");

    rig_.runtime.run_until_idle();
    const store::Settings& settings = rig_.settings;
    // At this scale a checkpoint of the SYSTEM objects is large, and padding may double it.
    std::uint64_t checkpoint = 0;
    rig_.store->for_each_definition([&](std::string_view key, ByteView value) {
        checkpoint += 2 * (key.size() + value.size());
    });
    // The log holds an interval and three checkpoints. Beyond it lie the reserve, of four segments
    // and three checkpoints, and an interval and two segments to spare. Two more are for rounding.
    const std::uint64_t bound =
        (8 * settings.segment_bytes) + (2 * settings.checkpoint_interval_bytes) + (6 * checkpoint);
    expect(rig_.disk.used_bytes() <= bound, "an empty store is small");
}

}  // namespace quoin::simulation
