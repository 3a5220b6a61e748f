#include "engine/putting.hpp"

#include <utility>

#include "engine/admission.hpp"
#include "engine/distribution.hpp"
#include "engine/events/events.hpp"
#include "engine/opening.hpp"
#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

/// A put to one queue or topic that has passed every check.
struct Ready {
    std::unique_ptr<Staging> staging;
    Admitted put;
};

Outcome<Ready> prepare(const ConnectionState& connection, const Handle& handle,
                       PutRequest& request) {
    if (request.has_records) {
        return refuse(Reason::recs_present_error,
                      "the MQPMO's RecsPresent must be 0, except for a distribution list");
    }
    auto staging = std::make_unique<Staging>(connection.core);
    staging->set_sender(handle.alternate_user ? nullptr : &connection.application.identity);
    staging->follow(connection.unit_of_work);
    PropertyCheck properties;
    return admit(*staging, connection, handle, request, properties).and_then([&](Admitted put) {
        // Outside syncpoint, a publication's copies never need the connection's unit of work.
        const Outcome<void> room = handle.publisher && !put.manner.is_in_syncpoint
                                       ? Outcome<void>{}
                                       : connection.check_room(staging->count(), put.manner);
        return room.map([&] { return Ready{std::move(staging), std::move(put)}; });
    });
}

/// `progress` is the handle's, which stays while its call lasts. An MQPUT1 has none.
void carry_out(Call<Accepted> call, Outcome<Ready> ready, GroupProgress* progress) {
    if (!ready) {
        call.answer(failure_of(ready));
        return;
    }
    Staging::stage(std::move(ready->staging), [call = std::move(call), put = std::move(ready->put),
                                               progress](Outcome<UnitOfWork> staged) mutable {
        if (!staged) {
            call.answer(failure_of(staged));
            return;
        }
        if (progress != nullptr) {
            put.advance(*progress);
        }
        conclude(std::move(call), *staged, put.manner.is_in_syncpoint, std::move(put.answer));
    });
}

OpenOptions implied_open_options(PutOptions options) {
    // MQPUT1 opens for what the put asks to do and no more, since each option takes authority.
    constexpr std::pair<std::int32_t, std::int32_t> counterparts[] = {
        {MQPMO_PASS_IDENTITY_CONTEXT, MQOO_PASS_IDENTITY_CONTEXT},
        {MQPMO_PASS_ALL_CONTEXT, MQOO_PASS_ALL_CONTEXT},
        {MQPMO_SET_IDENTITY_CONTEXT, MQOO_SET_IDENTITY_CONTEXT},
        {MQPMO_SET_ALL_CONTEXT, MQOO_SET_ALL_CONTEXT},
        {MQPMO_ALTERNATE_USER_AUTHORITY, MQOO_ALTERNATE_USER_AUTHORITY}};
    OpenOptions implied{MQOO_OUTPUT};
    for (const auto& [of_put, of_open] : counterparts) {
        implied.bits |= options.has(of_put) ? of_open : 0;
    }
    return implied;
}

Outcome<Handle*> find_for_put(const ConnectionState& connection, HandleId id, PutOptions options) {
    return connection.handles.find(id).and_then([&](Handle* handle) {
        return check_options(options).and_then([&]() -> Outcome<Handle*> {
            if (options.has(MQPMO_ALTERNATE_USER_AUTHORITY)) {
                return refuse(Reason::options_error,
                              "MQPMO_ALTERNATE_USER_AUTHORITY is for MQPUT1; MQOPEN has its own");
            }
            return handle;
        });
    });
}

Outcome<std::unique_ptr<Handle>> open_for_one_put(ConnectionState& connection,
                                                  const ObjectReference& object,
                                                  PutOptions options) {
    if (options.has(MQPMO_LOGICAL_ORDER)) {
        return refuse(Reason::options_error,
                      "MQPMO_LOGICAL_ORDER needs a handle, which MQPUT1 does not keep");
    }
    // In a cluster there is no later put to keep to the same instance, unless it is of the group.
    const OpenOptions implied{implied_open_options(options).bits | MQOO_BIND_ON_GROUP};
    if (!object.destinations.empty()) {
        return make_list_handle(connection, object, implied);
    }
    if (object.type != MQOT_Q && object.type != MQOT_TOPIC) {
        return refuse(Reason::object_type_error, "MQPUT1 needs a queue or a topic");
    }
    return make_handle(connection, object, implied, Models::refused);
}

}  // namespace

void put_message(Call<Accepted> call, HandleId handle, PutRequest request) {
    ConnectionState& connection = call.connection();
    const Outcome<Handle*> found = find_for_put(connection, handle, request.options);
    if (!found) {
        call.answer(failure_of(found));
    } else if (Handle& open = **found; open.members.empty()) {
        carry_out(std::move(call), prepare(connection, open, request), &open.put_progress);
    } else {
        put_to_list(std::move(call), open, request);
    }
}

void put_one_message(Call<Accepted> call, const ObjectReference& object, PutRequest request) {
    ConnectionState& connection = call.connection();
    auto opened = check_options(request.options).and_then([&] {
        return open_for_one_put(connection, object, request.options);
    });
    if (!opened) {
        connection.core.events->note_refused_open(connection.application, object,
                                                  implied_open_options(request.options),
                                                  opened.error().reason);
    } else if (!object.destinations.empty()) {
        put_once_to_list(std::move(call), std::move(*opened), request);
        return;
    }
    // The handle goes first, since the application's next call may run within the answer.
    Outcome<Ready> ready = std::move(opened).and_then(
        [&](std::unique_ptr<Handle> handle) { return prepare(connection, *handle, request); });
    carry_out(std::move(call), std::move(ready), nullptr);
}

}  // namespace quoin::engine
