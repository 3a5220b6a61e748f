#include "security/login.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "security/claims.hpp"

namespace quoin::security {
namespace {

tl::unexpected<Denial> deny_login(std::string explanation, std::string cause = {},
                                  Reason reason = Reason::not_authorized) {
    return tl::unexpected{Denial{{reason, std::move(explanation)}, std::move(cause)}};
}

Admission deny_for_missing_rules(const LoginRules& rules) {
    return deny_login(fmt::format(
        "AMQ5540E: CONNAUTH names AUTHINFO('{0}'), which did not exist as IDPWOS or IDPWLDAP when "
        "the queue manager started, so only local programs may connect; to mend that: DEFINE "
        "AUTHINFO('{0}') AUTHTYPE(IDPWOS), then REFRESH SECURITY TYPE(CONNAUTH)",
        rules.source));
}

}  // namespace

std::optional<Admission> admit_without_checking(const LoginRules& rules,
                                                const Applicant& applicant) {
    const bool is_local = applicant.host.empty();
    if (rules.is_missing && !is_local) {
        return deny_for_missing_rules(rules);
    }
    const Demand demand = is_local ? rules.of_local_programs : rules.of_clients;
    if (demand != Demand::none && applicant.credentials) {
        const std::string& defect = applicant.credentials->defect;
        return defect.empty() ? std::nullopt : std::optional<Admission>{deny_login(defect)};
    }
    return Identity{applicant.user};
}

tl::expected<void, Denial> check_demand(const LoginRules& rules, const Identity& identity,
                                        bool is_local) {
    const Demand demand = is_local ? rules.of_local_programs : rules.of_clients;
    if (demand <
        (identity.is_administrator ? Demand::required_of_administrators : Demand::required)) {
        return {};
    }
    return deny_login(fmt::format(
        "AMQ5540E: no user and password were given, and {0}({1}) requires them of {2}; to do "
        "without: ALTER AUTHINFO('{3}') AUTHTYPE({4}) {0}({5}), then REFRESH SECURITY "
        "TYPE(CONNAUTH)",
        is_local ? "CHCKLOCL" : "CHCKCLNT", demand == Demand::required ? "REQUIRED" : "REQDADM",
        identity.user, rules.source, rules.method == Method::ldap ? "IDPWLDAP" : "IDPWOS",
        identity.is_administrator ? "OPTIONAL" : "REQDADM"));
}

Login::Login(LoginRules rules, Applicant applicant, PasswordChecker& checker, Runtime& runtime,
             Callback<Denial> denied, Callback<Admission> done)
    : rules_(std::move(rules)),
      checker_(checker),
      runtime_(runtime),
      denied_(std::move(denied)),
      done_(std::move(done)),
      earliest_denial_(runtime.steady_time() + rules_.delay_after_failure) {
    invariant(applicant.credentials.has_value(), "a login has a password to check");
    Credentials credentials = std::move(applicant.credentials).value_or(Credentials{});
    identity_ = {rules_.adopts_user ? credentials.user : applicant.user, credentials.user};
    ticket_ =
        checker_.check({std::move(credentials), std::move(applicant.host), rules_.method,
                        rules_.generation, rules_.directory},
                       [this](PasswordChecker::Answer answer) { conclude(std::move(answer)); });
}

Login::~Login() {
    checker_.cancel(ticket_);
    if (timer_) {
        runtime_.cancel(*timer_);
    }
}

void Login::conclude(PasswordChecker::Answer answer) {
    if (answer.finding == PasswordChecker::Finding::right) {
        if (!answer.user.empty()) {
            identity_ = {rules_.adopts_user ? answer.user : identity_.user, answer.user};
        }
        finish(identity_);
        return;
    }
    Admission denial = answer.finding == PasswordChecker::Finding::too_busy
                           ? deny_login("too many passwords are waiting to be checked: try again",
                                        std::move(answer.cause), Reason::max_conns_limit_reached)
                           : deny_login(fmt::format("AMQ5534E: user '{}' failed authentication",
                                                    as_claimed(identity_.proven)),
                                        std::move(answer.cause));
    denied_(denial.error());
    timer_ = runtime_.at(earliest_denial_, [this, denial = std::move(denial)] { finish(denial); });
}

void Login::finish(Admission admission) {
    std::exchange(done_, nullptr)(std::move(admission));
}

}  // namespace quoin::security
