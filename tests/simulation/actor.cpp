#include "tests/simulation/actor.hpp"

#include <chrono>
#include <string>
#include <utility>

namespace quoin::simulation {
namespace {

using engine::Delivery;
using engine::XaAnswer;
using XaVerb = engine::XaRequest::Verb;

/// A publication is never split, and gains a header.
constexpr std::size_t longest_publication = longest_segment - 256;

engine::GetRequest request_for(const Wanted& wanted, std::int32_t options) {
    return {.options = {options | MQGMO_COMPLETE_MSG | MQGMO_NO_PROPERTIES},
            .match = {.message_id = wanted.message_id, .correlation_id = wanted.correlation_id},
            .buffer_length = UINT32_MAX};
}

void expect_no_message(const Refusal& refusal) {
    if (refusal.reason != Reason::no_msg_available) {
        throw Violation{"a get was refused: " + refusal.explanation};
    }
}

}  // namespace

template <typename T, typename Handler>
engine::Completion<T> Actor::on_answer(Handler handler) {
    is_in_call_ = true;
    return [this, handler = std::move(handler)](const Outcome<T>& outcome) {
        if (!world_.is_alive) {
            return;
        }
        is_in_call_ = false;
        handler(outcome);
        // A channel with a request already buffered makes its next call from the completion.
        if (world_.is_busy && random_.one_in(4)) {
            act();
        }
    };
}

void Actor::act() {
    if (random_.one_in(150)) {
        lose_connection();
    } else if (is_in_call_) {
        return;
    } else if (handles_.size() < sink) {
        open_next();
    } else if (phase_ != Phase::local && phase_ != Phase::active) {
        advance_branch();
    } else if (random_.one_in(world_.habits.steps_per_commit)) {
        end_unit();
    } else if (random_.percent(world_.habits.put_percent) && world_.model.size() < 600) {
        put();
    } else if (random_.one_in(6)) {
        random_.one_in(2) ? browse() : get_by_id_outside_syncpoint();
    } else {
        get_in_syncpoint();
    }
}

void Actor::stop_waiting() {
    if (connection_) {
        connection_->stop_waiting();
    }
}

void Actor::lose_connection() {
    start_new_unit()->fate = Fate::backing_out;
    handles_.clear();
    is_in_call_ = false;
    connection_.reset();
}

Unit Actor::start_new_unit() {
    return std::exchange(unit_, std::make_shared<UnitState>());
}

void Actor::open_next() {
    if (!connection_) {
        connection_ = world_.rig.queue_manager->connect({}).value();
        phase_ = random_.percent(world_.habits.xa_percent) ? Phase::unopened : Phase::local;
        refused_priority_ =
            random_.one_in(3) ? std::optional{random_.one_of({0, 4})} : std::nullopt;
    }
    const std::string selector =
        refused_priority_ ? "JMSPriority <> " + std::to_string(*refused_priority_) : "";
    connection_->open({.name = QueueName{queue_names.at(handles_.size())}, .selection = selector},
                      {MQOO_OUTPUT | MQOO_INPUT_SHARED | MQOO_BROWSE},
                      on_answer<engine::Opened>([this](const Outcome<engine::Opened>& opened) {
                          expect(opened.has_value(), "a queue that was defined opens");
                          handles_.push_back(opened->handle);
                      }));
}

std::size_t Actor::choose_size() {
    const std::size_t piece = world_.rig.settings.piece_bytes();
    if (random_.percent(world_.habits.large_percent)) {
        return random_.one_in(2) ? random_.between(piece, 12 * piece)
                                 : (random_.between(1, 3) * piece) + random_.below(3) - 1;
    }
    return random_.between(sizeof(std::uint64_t), random_.one_in(3) ? 3000 : 200);
}

CorrelationId Actor::choose_correlation_id() {
    return {{static_cast<std::byte>(random_.below(6))}};
}

void Actor::put() {
    ++world_.puts;
    const std::size_t size = choose_size();
    // Outside syncpoint, a message cannot be split or joined beside an open unit of work.
    const bool is_in_syncpoint = size > longest_segment || !random_.one_in(4);
    const auto expiry = static_cast<std::int32_t>(random_.between(1, 20));
    const bool expires = world_.habits.uses_expiry && random_.one_in(4);
    const ModelMessage message{
        .queue = random_.one_in(12) ? sink : random_.below(sink),
        .priority = random_.one_of({0, 0, 0, 4, 9}),
        .correlation_id = choose_correlation_id(),
        .is_persistent = random_.percent(world_.habits.persistent_percent),
        .size = size,
        .expires_at = expires ? now() + std::chrono::milliseconds{100 * expiry} : WallTime::max(),
        .put_by = is_in_syncpoint ? unit_ : std::make_shared<UnitState>(Fate::committing),
    };
    engine::PutRequest request{
        .descriptor = {.expiry = expires ? expiry : MQEI_UNLIMITED,
                       .priority = message.priority,
                       .persistence = message.is_persistent ? message::Persistence::persistent
                                                            : message::Persistence::not_persistent,
                       .correlation_id = message.correlation_id,
                       .group = {.flags = size > longest_segment ? MQMF_SEGMENTATION_ALLOWED : 0}},
        .options = {is_in_syncpoint ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT},
    };
    if (message.queue != sink && size <= longest_publication &&
        random_.percent(world_.habits.publish_percent)) {
        publish(message, std::move(request));
    } else {
        put_to_queue(message, std::move(request));
    }
}

void Actor::put_to_queue(const ModelMessage& message, engine::PutRequest request) {
    const std::uint64_t number = world_.model.begin_put(message);
    request.body = SharedBytes{body_of(number, message.size)};
    auto done = on_answer<engine::Accepted>(
        [this, number, unit = message.put_by](const Outcome<engine::Accepted>& outcome) {
            world_.model.end_put(number, outcome);
            conclude_put(number, unit, outcome);
        });
    if (message.queue == sink) {
        connection_->put_one({.name = QueueName{queue_names[sink]}}, std::move(request),
                             std::move(done));
    } else {
        connection_->put(handles_[message.queue], std::move(request), std::move(done));
    }
}

void Actor::publish(const ModelMessage& message, engine::PutRequest request) {
    const std::uint64_t number = world_.model.begin_publication(message);
    request.body = SharedBytes{body_of(number, message.size)};
    ++world_.publications;
    connection_->put_one(
        {.type = MQOT_TOPIC, .topic_string = std::string{published_topics.at(message.queue)}},
        std::move(request),
        on_answer<engine::Accepted>(
            [this, number, unit = message.put_by](const Outcome<engine::Accepted>& outcome) {
                world_.model.end_publication(number, outcome.has_value());
                conclude_put(number, unit, outcome);
            }));
}

void Actor::conclude_put(std::uint64_t number, const Unit& unit,
                         const Outcome<engine::Accepted>& outcome) {
    if (!outcome) {
        ++world_.puts_refused;
        expect(outcome.error().reason == Reason::q_space_not_available && world_.disk_has_been_full,
               "only a full disk refuses a put", number);
    } else if (unit != unit_) {
        unit->fate = Fate::committed;
    }
}

void Actor::get_in_syncpoint() {
    // Queue A is seldom read, so that old messages linger and need compacting.
    const Wanted wanted{
        .queue = random_.one_in(10) ? 0 : random_.between(1, sink - 1),
        .correlation_id = random_.one_in(3) ? choose_correlation_id() : CorrelationId{},
        .refused_priority = refused_priority_};
    engine::GetRequest request =
        request_for(wanted, MQGMO_SYNCPOINT | (random_.one_in(3) ? MQGMO_WAIT : 0));
    request.wait_interval = random_.one_of({MQWI_UNLIMITED, 1, 50, 300});
    connection_->get(handles_[wanted.queue], request,
                     on_answer<Delivery>([this, wanted](const Outcome<Delivery>& delivery) {
                         Model& model = world_.model;
                         if (!delivery) {
                             expect_no_message(delivery.error());
                             model.check_first(wanted, nullptr, now());
                             return;
                         }
                         ModelMessage& message = model.check_shown(wanted, *delivery, now());
                         model.check_first(wanted, &message, now());
                         Model::take(message, unit_);
                         ++world_.messages_got;
                         world_.messages_selected += wanted.refused_priority ? 1 : 0;
                     }));
}

/// It names its message, so that the model knows which one a crash may take with it.
void Actor::get_by_id_outside_syncpoint() {
    ModelMessage* message = world_.model.find_from(random_.below(world_.model.last_number() + 1));
    if (message == nullptr || message->queue == sink || message->size > longest_segment) {
        return;
    }
    ++message->claims;
    const Wanted wanted{
        .queue = message->queue, .message_id = message->id, .refused_priority = refused_priority_};
    connection_->get(
        handles_[wanted.queue], request_for(wanted, MQGMO_NO_SYNCPOINT),
        on_answer<Delivery>([this, wanted, message, asked = now()](const Outcome<Delivery>& got) {
            --message->claims;
            if (got) {
                Model::take(world_.model.check_shown(wanted, *got, asked),
                            std::make_shared<UnitState>(Fate::committed));
            } else {
                expect_no_message(got.error());
                world_.model.check_first(wanted, nullptr, now());
            }
        }));
}

void Actor::browse() {
    const Wanted wanted{.queue = random_.below(sink), .refused_priority = refused_priority_};
    const bool is_first = random_.one_in(3);
    connection_->get(
        handles_[wanted.queue],
        request_for(wanted, is_first ? MQGMO_BROWSE_FIRST : MQGMO_BROWSE_NEXT),
        on_answer<Delivery>([this, wanted, is_first](const Outcome<Delivery>& delivery) {
            const ModelMessage* shown = nullptr;
            if (delivery) {
                shown = &world_.model.check_shown(wanted, *delivery, now());
            } else {
                expect_no_message(delivery.error());
            }
            if (is_first) {
                world_.model.check_first(wanted, shown, now());
            }
        }));
}

void Actor::commit(bool should_disconnect) {
    const Unit unit = start_new_unit();
    unit->fate = Fate::committing;
    auto done = on_answer<void>([this, unit, should_disconnect](const Outcome<void>& outcome) {
        expect(outcome.has_value(), "a commit succeeds");
        unit->fate = Fate::committed;
        if (should_disconnect) {
            lose_connection();
        }
    });
    if (should_disconnect) {
        connection_->disconnect(std::move(done));
    } else {
        connection_->commit(std::move(done));
    }
}

void Actor::back_out() {
    const Unit unit = start_new_unit();
    unit->fate = Fate::backing_out;
    connection_->back_out(on_answer<void>([this, unit](const Outcome<void>& outcome) {
        expect(outcome.has_value(), "a backout succeeds");
        world_.model.confirm_backout(unit);
    }));
}

void Actor::end_unit() {
    if (phase_ == Phase::local) {
        random_.one_in(5) ? back_out() : commit(random_.one_in(30));
    } else if (random_.one_in(6)) {
        call_xa(XaVerb::end, xa_flag::suspend, Phase::suspended);
    } else {
        call_xa(XaVerb::end, xa_flag::success, Phase::ended);
    }
}

void Actor::advance_branch() {
    if (phase_ == Phase::unopened) {
        call_xa(XaVerb::open, 0, Phase::idle);
    } else if (phase_ == Phase::idle) {
        xid_ = {.format = ++world_.branches_started, .global = Bytes(random_.between(1, 64))};
        call_xa(XaVerb::start, 0, Phase::active);
    } else if (phase_ == Phase::suspended) {
        call_xa(XaVerb::start, xa_flag::resume, Phase::active);
    } else if (random_.one_in(8)) {
        call_xa(XaVerb::start, xa_flag::join, Phase::active);
    } else {
        phase_ = Phase::idle;
        random_.one_in(4) ? conclude_branch() : prepare();
    }
}

void Actor::call_xa(XaVerb verb, std::uint32_t flags, Phase next) {
    phase_ = next;
    connection_->xa({verb, flags, xid_}, on_answer<XaAnswer>([](const Outcome<XaAnswer>& answer) {
                        expect(answer && answer->code == XaCode::ok, "a call in turn succeeds");
                    }));
}

/// Without preparing it.
void Actor::conclude_branch() {
    const bool commits = random_.one_in(2);
    const Unit unit = start_new_unit();
    unit->fate = commits ? Fate::committing : Fate::backing_out;
    connection_->xa(
        {commits ? XaVerb::commit : XaVerb::roll_back, commits ? xa_flag::one_phase : 0, xid_},
        on_answer<XaAnswer>([this, unit, commits](const Outcome<XaAnswer>& answer) {
            expect(answer && answer->code == XaCode::ok, "a branch ends in one phase");
            if (commits) {
                unit->fate = Fate::committed;
            } else {
                world_.model.confirm_backout(unit);
            }
        }));
}

void Actor::prepare() {
    const Unit unit = start_new_unit();
    unit->fate = Fate::prepared;
    world_.branches[xid_] = {.unit = unit, .lingers = random_.one_in(10)};
    connection_->xa({.verb = XaVerb::prepare, .xid = xid_},
                    on_answer<XaAnswer>([this, unit](const Outcome<XaAnswer>& answer) {
                        if (answer && answer->code == XaCode::read_only) {
                            // Any message that it had would now be missed.
                            unit->fate = Fate::committed;
                            world_.branches.erase(xid_);
                            return;
                        }
                        expect(answer && answer->code == XaCode::ok, "a branch can be prepared");
                        world_.branches.at(xid_).stage = ModelBranch::Stage::prepared;
                        ++world_.branches_prepared;
                    }));
}

}  // namespace quoin::simulation
