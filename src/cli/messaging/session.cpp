#include "cli/messaging/session.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

/// Left to itself the library tries a local queue manager first, and a command meant for MQSERVER
/// would change the wrong one.
MQLONG binding_from_environment() {
    const char* server = std::getenv("MQSERVER");
    return server != nullptr && *server != '\0' ? MQCNO_CLIENT_BINDING : MQCNO_LOCAL_BINDING;
}

}  // namespace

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

Outcome<Session> Session::connect(const Destination& destination) {
    if (destination.queue_manager.size() > MQ_Q_MGR_NAME_LENGTH) {
        return refuse(Reason::q_mgr_name_error, "a queue manager's name has 48 characters at most");
    }
    MQCHAR48 name;
    pad_into(name, destination.queue_manager);
    MQCNO options = {MQCNO_DEFAULT};
    options.Options = destination.binding.value_or(binding_from_environment());
    MQCSP security = {MQCSP_DEFAULT};
    Login login = destination.login.value_or(Login{});  // The MQI takes no pointer to const.
    if (destination.login) {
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
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQOPEN(handle_, &object, options | MQOO_FAIL_IF_QUIESCING, &opened, &completion, &reason);
    if (completion == MQCC_FAILED) {
        return refusal_of(reason);
    }
    return opened;
}

Outcome<MQHOBJ> Session::open_queue(std::string_view name, MQLONG options) const {
    if (name.size() > MQ_Q_NAME_LENGTH) {
        return refuse(Reason::unknown_object_name, "a queue's name has 48 characters at most");
    }
    MQOD object = {MQOD_DEFAULT};
    pad_into(object.ObjectName, name);
    return open(object, options);
}

Outcome<std::string> Session::queue_manager_name() const {
    MQOD object = {MQOD_DEFAULT};
    object.ObjectType = MQOT_Q_MGR;
    auto opened = open(object, MQOO_INQUIRE);
    if (!opened) {
        return failure_of(opened);
    }
    MQLONG selector = MQCA_Q_MGR_NAME;
    MQCHAR48 name{};
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQINQ(handle_, *opened, 1, &selector, 0, nullptr, sizeof name, name, &completion, &reason);
    if (completion == MQCC_FAILED) {
        return refusal_of(reason);
    }
    MQCLOSE(handle_, &*opened, MQCO_NONE, &completion, &reason);
    return std::string{unpadded({name, sizeof name})};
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

Result<OpenQueue> open_queue(const Destination& destination, const std::string& name,
                             MQLONG options) {
    auto session = Session::connect(destination);
    if (!session) {
        return cannot("connect", session.error());
    }
    const auto handle = session->open_queue(name, options);
    if (!handle) {
        return cannot("open " + name, handle.error());
    }
    return OpenQueue{std::move(*session), *handle, name};
}

}  // namespace quoin::cli
