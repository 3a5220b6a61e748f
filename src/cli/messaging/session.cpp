#include "cli/messaging/session.hpp"

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/login.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"
#include "client/configuration/text.hpp"
#include "client/destination.hpp"

namespace quoin::cli {

MQLONG binding_from_environment() {
    const bool is_client = !client::setting("MQSERVER").empty() ||
                           client::is_same_word(client::setting("MQ_CONNECT_TYPE"), "CLIENT");
    return is_client ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING;
}

Option manager_option(Destination& destination) {
    return {"-m,--manager", &destination.queue_manager,
            "The queue manager, if not the default one or the one at MQSERVER", "NAME"};
}

tl::unexpected<Refusal> refusal_of(MQLONG reason) {
    return refuse(static_cast<Reason>(reason), client::last_explanation());
}

tl::unexpected<Error> cannot(std::string_view action, const Refusal& refusal) {
    return fail(fmt::format("cannot {}: {}\n'quoin reason {}' lists the usual cures.", action,
                            describe(refusal), static_cast<int>(refusal.reason)));
}

Outcome<void> OpenObject::put(MQMD& descriptor, std::string_view body, MQLONG options) const {
    MQPMO put_options = {MQPMO_DEFAULT};
    put_options.Options = options | MQPMO_SYNC_RESPONSE | MQPMO_FAIL_IF_QUIESCING;
    return call(MQPUT, connection, handle, &descriptor, &put_options,
                static_cast<MQLONG>(body.size()), const_cast<char*>(body.data()));
}

Outcome<void> OpenObject::close(MQLONG options) {
    return call(MQCLOSE, connection, &handle, options);
}

MQCHARV variable_text(const std::string& text) {
    return {.VSPtr = const_cast<char*>(text.data()),
            .VSLength = static_cast<MQLONG>(text.size()),
            .VSCCSID = utf8_ccsid};
}

Outcome<MQOD> queue_descriptor(std::string_view name) {
    if (name.size() > MQ_Q_NAME_LENGTH) {
        return refuse(Reason::unknown_object_name, "a queue's name has 48 characters at most");
    }
    MQOD object = {MQOD_DEFAULT};
    pad_into(object.ObjectName, name);
    return object;
}

Outcome<Session> Session::connect(const Destination& destination) {
    if (destination.queue_manager.size() > MQ_Q_MGR_NAME_LENGTH) {
        return refuse(Reason::q_mgr_name_error, "a queue manager's name has 48 characters at most");
    }
    MQCHAR48 name;
    pad_into(name, destination.queue_manager);
    MQCNO options = {MQCNO_DEFAULT};
    options.Options =
        destination.binding.value_or(binding_from_environment()) |
        (destination.may_reconnect ? MQCNO_RECONNECT_AS_DEF : MQCNO_RECONNECT_DISABLED);
    MQCSP security = {MQCSP_DEFAULT};
    const std::optional<Login>& given = destination.login ? destination.login : typed_login();
    Login login = given.value_or(Login{});  // The MQI takes no pointer to const.
    if (given) {
        security.AuthenticationType = MQCSP_AUTH_USER_ID_AND_PWD;
        security.CSPUserIdPtr = login.user.data();
        security.CSPUserIdLength = static_cast<MQLONG>(login.user.size());
        security.CSPPasswordPtr = login.password.data();
        security.CSPPasswordLength = static_cast<MQLONG>(login.password.size());
        options.Version = MQCNO_VERSION_5;
        options.SecurityParmsPtr = &security;
    }
    MQHCONN handle = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCONNX(name, &options, &handle, &completion, &reason);
    if (completion == MQCC_FAILED) {
        return refusal_of(reason);
    }
    return Session{handle};
}

Session::~Session() {
    if (handle_ != MQHC_UNUSABLE_HCONN) {
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQBACK(handle_, &completion, &reason);  // MQDISC alone would commit.
        MQDISC(&handle_, &completion, &reason);
    }
}

Outcome<MQHOBJ> Session::open(MQOD object, MQLONG options) const {
    MQHOBJ opened = MQHO_NONE;
    return call(MQOPEN, handle_, &object, options | MQOO_FAIL_IF_QUIESCING, &opened).map([&] {
        return opened;
    });
}

Outcome<MQHOBJ> Session::open_queue(std::string_view name, MQLONG options) const {
    return queue_descriptor(name).and_then([&](MQOD object) { return open(object, options); });
}

Outcome<void> Session::inquire(MQOD object, MQLONG selector, MQLONG& number,
                               std::span<char> text) const {
    return open(object, MQOO_INQUIRE).and_then([&](MQHOBJ opened) {
        const auto inquired = call(MQINQ, handle_, opened, 1, &selector, 1, &number,
                                   static_cast<MQLONG>(text.size()), text.data());
        static_cast<void>(call(MQCLOSE, handle_, &opened, MQCO_NONE));
        return inquired;
    });
}

Outcome<std::string> Session::queue_manager_name() const {
    MQOD object = {MQOD_DEFAULT};
    object.ObjectType = MQOT_Q_MGR;
    MQLONG unused = 0;
    MQCHAR48 name{};
    return inquire(object, MQCA_Q_MGR_NAME, unused, name).map([&] {
        return std::string{unpadded({name, sizeof name})};
    });
}

Outcome<MQLONG> Session::inquire_number(MQOD object, MQLONG selector) const {
    MQLONG number = 0;
    return inquire(object, selector, number, {}).map([&] { return number; });
}

Outcome<void> Session::commit() const {
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQCMIT(handle_, &completion, &reason);
    if (completion != MQCC_OK) {
        return refusal_of(reason);
    }
    return {};
}

Outcome<void> Session::back_out() const {
    return call(MQBACK, handle_);
}

Result<Session> connect(const Destination& destination) {
    auto session = Session::connect(destination);
    if (!session) {
        return cannot("connect", session.error());
    }
    return std::move(*session);
}

Result<OpenObject> open_queue(const Session& session, const std::string& name, MQLONG options,
                              const std::optional<std::string>& selector) {
    OpenObject queue{session.handle(), MQHO_NONE, name};
    const auto opened = queue_descriptor(name).and_then([&](MQOD object) {
        object.Version = selector ? MQOD_VERSION_4 : MQOD_VERSION_3;
        if (selector) {
            object.SelectionString = variable_text(*selector);
        }
        options |= MQOO_FAIL_IF_QUIESCING;
        return call(MQOPEN, queue.connection, &object, options, &queue.handle).map([&] {
            queue.resolved_queue = unpadded({object.ResolvedQName, sizeof object.ResolvedQName});
        });
    });
    if (!opened) {
        return cannot("open " + name, opened.error());
    }
    return queue;
}

Result<OpenQueue> open_queue(const Destination& destination, const std::string& name,
                             MQLONG options) {
    return connect(destination).and_then([&](Session session) {
        return open_queue(session, name, options).map([&](const OpenObject& queue) {
            return OpenQueue{std::move(session), queue.handle, name};
        });
    });
}

}  // namespace quoin::cli
