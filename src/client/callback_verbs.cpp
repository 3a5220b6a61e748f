// MQCB and MQCTL: their arguments' checks, and their C symbols.

#include <bit>

#include "client/dispatcher.hpp"
#include "client/entry.hpp"
#include "client/properties/transfer.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/structures.hpp"

namespace quoin::client {

template <>
struct Traits<MQCBD> {
    static constexpr std::string_view name = "MQCBD";
    static constexpr Reason error = Reason::cbd_error;
    static constexpr MQCBD defaults{MQCBD_DEFAULT};
    static constexpr std::array lengths{MQCBD_LENGTH_1};
};

template <>
struct Traits<MQCTLO> {
    static constexpr std::string_view name = "MQCTLO";
    static constexpr Reason error = Reason::ctlo_error;
    static constexpr MQCTLO defaults{MQCTLO_DEFAULT};
    static constexpr std::array lengths{MQCTLO_LENGTH_1};
};

namespace {

struct CallbackArguments {
    MQLONG operation;
    void* description;
    MQHOBJ handle;
    void* descriptor;
    void* options;
};

Outcome<void> check_operation(MQLONG operation) {
    const MQLONG other = operation & ~MQOP_REGISTER;
    if (operation == MQOP_REGISTER || operation == MQOP_DEREGISTER || other == MQOP_SUSPEND ||
        other == MQOP_RESUME) {
        return {};
    }
    return refuse(Reason::operation_error,
                  "MQCB takes MQOP_REGISTER, MQOP_DEREGISTER, MQOP_SUSPEND or MQOP_RESUME, or the "
                  "first with one of the last two");
}

/// Only a registration needs one. Without it, the handle tells which callback is meant.
Outcome<MQCBD> description_of(const CallbackArguments& given) {
    if (given.description == nullptr && (given.operation & MQOP_REGISTER) == 0) {
        MQCBD implied = Traits<MQCBD>::defaults;
        implied.CallbackType =
            given.handle == MQHO_NONE ? MQCBT_EVENT_HANDLER : MQCBT_MESSAGE_CONSUMER;
        return implied;
    }
    return Versioned<MQCBD>::read(given.description).and_then([&](MQCBD copy) -> Outcome<MQCBD> {
        if (copy.CallbackType != MQCBT_MESSAGE_CONSUMER &&
            copy.CallbackType != MQCBT_EVENT_HANDLER) {
            return refuse(Reason::callback_type_error, "the CallbackType is no MQCBT_ value");
        }
        if (copy.CallbackType == MQCBT_MESSAGE_CONSUMER && given.handle <= MQHO_NONE) {
            return refuse(Reason::hobj_error, "a consumer needs the handle of an open queue");
        }
        return copy;
    });
}

Outcome<void> check_function(const MQCBD& description) {
    constexpr MQLONG known = MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_REGISTER_CALL |
                             MQCBDO_DEREGISTER_CALL | MQCBDO_FAIL_IF_QUIESCING | MQCBDO_EVENT_CALL |
                             MQCBDO_MC_EVENT_CALL;
    if ((description.Options & ~known) != 0) {
        return refuse(Reason::cbd_options_error, "the MQCBD has an option that does not exist");
    }
    const bool is_named = !text_in(description.CallbackName).empty();
    if (is_named == (description.CallbackFunction != nullptr)) {
        return refuse(Reason::callback_routine_error,
                      "the MQCBD must have a CallbackFunction, and no CallbackName");
    }
    if (is_named) {
        return refuse(Reason::callback_link_error,
                      "callbacks are not loaded by name: set CallbackFunction");
    }
    return {};
}

Outcome<void> add_get(Channel& channel, CallbackDefinition& definition,
                      const CallbackArguments& given) {
    if (definition.longest < MQCBD_FULL_MSG_LENGTH) {
        return refuse(Reason::max_msg_length_error,
                      "MaxMsgLength must be MQCBD_FULL_MSG_LENGTH, or at least 0");
    }
    MQMD any = Traits<MQMD>::defaults;
    any.Version = MQMD_VERSION_2;
    return Versioned<MQMD>::read(given.descriptor != nullptr ? given.descriptor : &any)
        .and_then([&](const MQMD& descriptor) {
            definition.descriptor = descriptor;
            definition.get.descriptor = descriptor_from(descriptor);
            return Versioned<MQGMO>::read(given.options);
        })
        .and_then([&](const MQGMO& options) {
            definition.get_options = options;
            // As on IBM MQ, a callback is given the latest version, whichever was registered.
            definition.get_options.Version = MQGMO_CURRENT_VERSION;
            return options_from(options);
        })
        .and_then([&](const wire::GetOptions& options) -> Outcome<PropertyReceiver> {
            if ((options.options & MQGMO_UNLOCK) != 0) {
                return refuse(Reason::options_error, "MQGMO_UNLOCK gets no message to consume");
            }
            definition.get.options = options;
            return recovery::check_get_options(channel, options.options).and_then([&] {
                return PropertyReceiver::without_emptying(channel, definition.get_options);
            });
        })
        .map([&](const PropertyReceiver& receiver) { receiver.prepare(definition.get.options); });
}

Outcome<CallbackDefinition> definition_of(Channel& channel, const MQCBD& description,
                                          const CallbackArguments& given) {
    CallbackDefinition definition{
        .function = reinterpret_cast<PMQCB_FUNCTION>(description.CallbackFunction),
        .options = description.Options,
        .longest = description.MaxMsgLength};
    const bool is_consumer = description.CallbackType == MQCBT_MESSAGE_CONSUMER;
    return check_function(description)
        .and_then(
            [&] { return is_consumer ? add_get(channel, definition, given) : Outcome<void>{}; })
        .and_then([&]() -> Outcome<CallbackDefinition> {
            Verdict checked =
                check_with_server(channel, given.handle,
                                  {description.Options & MQCBDO_FAIL_IF_QUIESCING,
                                   is_consumer ? std::optional{definition.get} : std::nullopt});
            if (checked.failed()) {
                return refuse(checked.reason, std::move(checked.explanation));
            }
            return definition;
        });
}

Outcome<void> change(Channel& channel, Registry& registry, const MQCBD& description,
                     const CallbackArguments& given) {
    const MQHOBJ key = description.CallbackType == MQCBT_EVENT_HANDLER ? MQHO_NONE : given.handle;
    Registration* registration = registry.find(key);
    if ((given.operation & MQOP_REGISTER) != 0) {
        const auto definition = definition_of(channel, description, given);
        // That may have reconnected, and the event handler may have removed the registration.
        registration = registry.find(key);
        if (!definition) {
            // As on IBM MQ, a callback does not outlive a failed attempt to replace it.
            if (registration != nullptr) {
                registry.deregister(*registration);
            }
            return failure_of(definition);
        }
        registration = &registry.define(key, *definition, description.CallbackArea);
    }
    if (registration == nullptr) {
        return refuse(Reason::callback_not_registered, key == MQHO_NONE
                                                           ? "the connection has no event handler"
                                                           : "the handle has no consumer");
    }
    if (given.operation == MQOP_DEREGISTER) {
        registry.deregister(*registration);
    } else if ((given.operation & MQOP_SUSPEND) != 0) {
        registry.suspend(*registration);
    } else if ((given.operation & MQOP_RESUME) != 0) {
        registration->is_suspended = false;
    }
    return {};
}

Verdict manage_callback(MQHCONN connection, const CallbackArguments& given) {
    const Outcome<Lease> lease = Lease::take(connection);
    const Outcome<MQCBD> description =
        lease.and_then([&](const Lease&) { return check_operation(given.operation); })
            .and_then([&] { return description_of(given); });
    if (!description) {
        return failure_of(description);
    }
    Dispatcher& dispatcher = Dispatcher::of(*lease);
    const Outcome<void> changed =
        change(lease->channel(), dispatcher.registry(), *description, given);
    dispatcher.settle(*lease);
    return changed ? Verdict{} : failure_of(changed);
}

Verdict control_callbacks(MQHCONN connection, MQLONG operation, void* options) {
    constexpr MQLONG known = MQOP_START | MQOP_START_WAIT | MQOP_STOP | MQOP_SUSPEND | MQOP_RESUME;
    if ((operation & ~known) != 0 || !std::has_single_bit(static_cast<unsigned>(operation))) {
        return refuse(Reason::operation_error,
                      "MQCTL takes one of MQOP_START, MQOP_START_WAIT, MQOP_STOP, MQOP_SUSPEND and "
                      "MQOP_RESUME");
    }
    const auto given = Versioned<MQCTLO>::read(options);
    if (!given) {
        return failure_of(given);
    }
    if ((given->Options & ~(MQCTLO_THREAD_AFFINITY | MQCTLO_FAIL_IF_QUIESCING)) != 0) {
        return refuse(Reason::options_error, "the MQCTLO has an option that does not exist");
    }
    return Dispatcher::control(connection, operation, *given);
}

}  // namespace
}  // namespace quoin::client

namespace client = quoin::client;

QUOIN_EXPORT void MQCB(MQHCONN connection, MQLONG operation, PMQVOID description, MQHOBJ handle,
                       PMQVOID descriptor, PMQVOID options, PMQLONG completion, PMQLONG reason) {
    client::run({"MQCB", completion, reason}, [&] {
        return client::manage_callback(connection,
                                       {operation, description, handle, descriptor, options});
    });
}

QUOIN_EXPORT void MQCTL(MQHCONN connection, MQLONG operation, PMQVOID options, PMQLONG completion,
                        PMQLONG reason) {
    client::run({"MQCTL", completion, reason},
                [&] { return client::control_callbacks(connection, operation, options); });
}
