#include "engine/connection.hpp"

#include <optional>

#include "engine/attributes.hpp"
#include "engine/authority/checks.hpp"
#include "engine/authority/service.hpp"
#include "engine/closing.hpp"
#include "engine/clustering/clusters.hpp"
#include "engine/clustering/roaming.hpp"
#include "engine/connection_state.hpp"
#include "engine/events/events.hpp"
#include "engine/getting.hpp"
#include "engine/opening.hpp"
#include "engine/putting.hpp"
#include "engine/topics/subscribing.hpp"
#include "engine/transit/delivering.hpp"
#include "engine/transit/ledger.hpp"
#include "engine/watch.hpp"
#include "engine/xa/resolving.hpp"
#include "engine/xa/verbs.hpp"

namespace quoin::engine {
namespace {

/// Gives no call, and answers at once, if the connection cannot take one.
template <typename T>
std::optional<Call<T>> begin(const std::shared_ptr<ConnectionState>& state, Completion<T> done) {
    if (const Outcome<void> begun = state->begin_call(); !begun) {
        done(failure_of(begun));
        return std::nullopt;
    }
    return Call<T>{state, std::move(done)};
}

/// The same, and if the unit of work is not the application's to end.
std::optional<Call<void>> begin_syncpoint(const std::shared_ptr<ConnectionState>& state,
                                          Completion<void> done) {
    if (state->coordination == Coordination::in_branch) {
        done(refuse(Reason::environment_error,
                    "the connection is in a global transaction, which only its transaction manager "
                    "may commit or back out"));
        return std::nullopt;
    }
    return begin(state, std::move(done));
}

/// Has `verb` serve the call, once the groups of any alternate user are known.
template <typename T, typename Verb, typename... Arguments>
void serve_for(UserName alternate_user, Call<T> call, Verb verb, Arguments&&... arguments) {
    if (!must_learn(call.connection(), alternate_user)) {
        verb(std::move(call), std::forward<Arguments>(arguments)...);
        return;
    }
    KnownUsers& users = call.core().authority->users();
    users.learn(alternate_user.view(), [call = std::move(call), verb,
                                        ... kept = std::forward<Arguments>(arguments)]() mutable {
        verb(std::move(call), std::move(kept)...);
    });
}

/// The same for a channel's message, whose context user may have to be learnt. Only then is it
/// copied.
template <typename Verb, typename... Arguments>
void serve_arrival(Call<void> call, Verb verb, const Arrival& arrival, Arguments... arguments) {
    KnownUsers& users = call.core().authority->users();
    const std::string_view user = arrival.message.descriptor.identity.user.view();
    if (!arrival.checks_context_user || user.empty() || users.knows(user)) {
        verb(std::move(call), arrival, arguments...);
        return;
    }
    users.learn(user, [call = std::move(call), verb, arrival, arguments...]() mutable {
        verb(std::move(call), arrival, arguments...);
    });
}

/// Has `verb` serve a call that opens `object`, once a cluster's repositories have said what they
/// know of it, or have had their time.
template <typename T, typename Verb, typename Argument>
void serve_when_known(Call<T> call, Verb verb, const ObjectReference& object, OpenOptions options,
                      Argument argument) {
    Core& core = call.core();
    std::vector<cluster::Name> names = names_to_wait_for(core, object, options);
    if (names.empty()) {
        verb(std::move(call), object, std::move(argument));
        return;
    }
    core.clusters->enquiries.wait(std::move(names), [call = std::move(call), verb, object,
                                                     argument = std::move(argument)]() mutable {
        if (call.connection().is_lost() || call.connection().standing == Standing::stopped) {
            call.answer(refuse(Reason::connection_broken));
        } else {
            verb(std::move(call), object, std::move(argument));
        }
    });
}

void open_now(Call<Opened> call, const ObjectReference& object, OpenOptions options) {
    ConnectionState& connection = call.connection();
    call.answer_when_settled(
        open_object(connection, object, options).or_else([&](const Refusal& refusal) {
            connection.core.events->note_refused_open(connection.application, object, options,
                                                      refusal.reason);
        }));
}

void serve_open(Call<Opened> call, const ObjectReference& object, OpenOptions options) {
    serve_when_known(std::move(call), open_now, object, options, options);
}

void serve_put_one(Call<Accepted> call, const ObjectReference& object, PutRequest request) {
    serve_when_known(std::move(call), put_one_message, object, {MQOO_OUTPUT}, std::move(request));
}

void serve_close(Call<Closed> call, HandleId handle, CloseOptions options) {
    call.answer_when_settled(close_handle(call.connection(), handle, options));
}

}  // namespace

Connection::Connection(std::shared_ptr<ConnectionState> state) : state_(std::move(state)) {}

Connection::~Connection() {
    state_->lose();
}

const ConnectionId& Connection::id() const {
    return state_->id;
}

bool Connection::is_quiescing() const {
    return state_->core.is_quiescing;
}

bool Connection::has_unit_of_work() const {
    return !state_->unit_of_work.empty();
}

bool Connection::is_in_branch() const {
    return state_->coordination == Coordination::in_branch;
}

OpenNames Connection::names_of(HandleId handle) const {
    const Handle* open = state_->handles.find(handle).value_or(nullptr);
    if (open == nullptr || !open->named() || !open->target()) {
        return {};
    }
    return {open->opened_as().name, resolved_name(state_->core, *open)};
}

void Connection::open(const ObjectReference& object, OpenOptions options, Completion<Opened> done) {
    if (auto call = begin(state_, std::move(done))) {
        serve_for(options.has(MQOO_ALTERNATE_USER_AUTHORITY) ? object.alternate_user : UserName{},
                  std::move(*call), serve_open, object, options);
    }
}

void Connection::close(HandleId handle, CloseOptions options, Completion<Closed> done) {
    if (auto call = begin(state_, std::move(done))) {
        const Handle* deleting = options.has(MQCO_DELETE | MQCO_DELETE_PURGE)
                                     ? state_->handles.find(handle).value_or(nullptr)
                                     : nullptr;
        serve_for(deleting != nullptr ? deleting->alternate_user.value_or(UserName{}) : UserName{},
                  std::move(*call), serve_close, handle, options);
    }
}

void Connection::put(HandleId handle, PutRequest request, Completion<Accepted> done) {
    if (auto call = begin(state_, std::move(done))) {
        put_message(std::move(*call), handle, std::move(request));
    }
}

void Connection::put_one(const ObjectReference& object, PutRequest request,
                         Completion<Accepted> done) {
    if (auto call = begin(state_, std::move(done))) {
        const bool is_for_another = request.options.has(MQPMO_ALTERNATE_USER_AUTHORITY);
        serve_for(is_for_another ? object.alternate_user : UserName{}, std::move(*call),
                  serve_put_one, object, std::move(request));
    }
}

void Connection::get(HandleId handle, const GetRequest& request, Completion<Delivery> done) {
    if (auto call = begin(state_, std::move(done))) {
        get_message(std::move(*call), handle, request);
    }
}

Outcome<void> Connection::check_get(HandleId handle, const GetRequest& request) const {
    return engine::check_get(*state_, handle, request).map([](const Filter&) {});
}

Outcome<std::unique_ptr<Watch>> Connection::watch(HandleId handle, const GetRequest& request,
                                                  std::function<void()> wake) {
    return engine::check_get(*state_, handle, request).map([&](const Filter& filter) {
        return std::make_unique<Watch>(state_->handles.find(handle).value()->target(), filter,
                                       std::move(wake));
    });
}

void Connection::inquire(HandleId handle, const InquireRequest& request,
                         Completion<Inquired> done) {
    if (auto call = begin(state_, std::move(done))) {
        call->answer_when_settled(state_->handles.find(handle).and_then(
            [&](const Handle* open) { return inquire_attributes(state_->core, *open, request); }));
    }
}

void Connection::set(HandleId handle, const SetRequest& request, Completion<void> done) {
    if (auto call = begin(state_, std::move(done))) {
        call->answer_when_settled(state_->handles.find(handle).and_then(
            [&](const Handle* open) { return set_attributes(state_->core, *open, request); }));
    }
}

void Connection::subscribe(const SubscribeRequest& request, Completion<Subscribed> done) {
    if (auto call = begin(state_, std::move(done))) {
        const SubscriptionDescriptor& asked = request.descriptor;
        serve_for(
            asked.options.has(MQSO_ALTERNATE_USER_AUTHORITY) ? asked.alternate_user : UserName{},
            std::move(*call), subscribe_to_topic, request);
    }
}

void Connection::request_publications(HandleId subscription, const PublicationRequest& request,
                                      Completion<std::int32_t> done) {
    if (auto call = begin(state_, std::move(done))) {
        engine::request_publications(std::move(*call), subscription, request);
    }
}

void Connection::commit(Completion<void> done) {
    if (auto call = begin_syncpoint(state_, std::move(done))) {
        ++state_->core.totals.commits;
        state_->handles.commit();
        state_->unit_of_work.commit(state_->core, call->answer_later({}));
    }
}

void Connection::back_out(Completion<void> done) {
    if (auto call = begin_syncpoint(state_, std::move(done))) {
        ++state_->core.totals.backouts;
        state_->handles.back_out();
        state_->unit_of_work.back_out(state_->core, call->answer_later({}));
    }
}

void Connection::deliver(const Arrival& arrival, Completion<void> done) {
    if (auto call = begin(state_, std::move(done))) {
        serve_arrival(std::move(*call), deliver_arrival, arrival);
    }
}

void Connection::give_up_on(const Arrival& arrival, Reason reason, Completion<void> done) {
    if (auto call = begin(state_, std::move(done))) {
        serve_arrival(std::move(*call), give_up_on_arrival, arrival, reason);
    }
}

void Connection::xa(const XaRequest& request, Completion<XaAnswer> done) {
    if (auto call = begin(state_, std::move(done))) {
        serve_xa(std::move(*call), request);
    }
}

void Connection::list_branches(Completion<XaAnswer> done) {
    if (auto call = begin(state_, std::move(done))) {
        summarise_branches(std::move(*call));
    }
}

void Connection::resolve(const ResolveRequest& request, Completion<XaAnswer> done) {
    if (auto call = begin(state_, std::move(done))) {
        resolve_branch(std::move(*call), request);
    }
}

void Connection::commit_batch(const SavedChannel& receiver, Completion<void> done) {
    if (auto call = begin(state_, std::move(done))) {
        ++state_->core.totals.commits;
        state_->core.ledger->commit(state_->unit_of_work, receiver, call->answer_later({}));
    }
}

void Connection::prepare_batch(const SavedChannel& sender, Completion<void> done) {
    if (auto call = begin(state_, std::move(done))) {
        state_->handles.commit();
        state_->core.ledger->prepare(state_->unit_of_work, sender, call->answer_later({}));
    }
}

void Connection::disconnect(Completion<void> done) {
    auto call = begin(state_, std::move(done));
    if (!call) {
        return;
    }
    Job end = [call = std::move(*call)]() mutable {
        call.connection().end();
        call.answer({});
    };
    if (is_in_branch()) {
        end();
    } else {
        state_->unit_of_work.commit(state_->core, std::move(end));
    }
}

void Connection::stop_waiting() {
    state_->stop_waiting();
}

void Connection::quiesce() {
    if (state_->standing == Standing::welcome) {
        state_->standing = Standing::quiescing;
        state_->core.wake_all_gets();
    }
}

void Connection::stop() {
    state_->stop();
}

}  // namespace quoin::engine
