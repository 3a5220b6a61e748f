#include "security/screening.hpp"

#include <memory>
#include <utility>

#include <cmqc.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "security/claims.hpp"
#include "security/rule_advice.hpp"
#include "security/rule_book.hpp"

namespace quoin::security {
namespace {

using Password = Candidate::Password;

/// The client is told the first text alone, so that it learns nothing of the rules.
tl::unexpected<Denial> deny(std::string explanation, std::string cause) {
    return tl::unexpected{
        Denial{{Reason::not_authorized, std::move(explanation)}, std::move(cause)}};
}

std::string describe(const Partner& partner) {
    std::string text = partner.queue_manager
                           ? fmt::format("queue manager '{}'", as_claimed(*partner.queue_manager))
                           : fmt::format("user '{}'", as_claimed(partner.user.value_or("")));
    text += " at " + partner.address;
    if (!partner.host_name.empty()) {
        text += fmt::format(" ({})", partner.host_name);
    }
    if (partner.certificate) {
        text += fmt::format(" with certificate '{}'", trust::to_text(partner.certificate->subject));
    }
    return text;
}

class Screening : public std::enable_shared_from_this<Screening> {
public:
    Screening(Gate gate, Candidate candidate, Callback<Verdict> done)
        : gate_(std::move(gate)), candidate_(std::move(candidate)), done_(std::move(done)) {}

    void start() {
        const std::optional<Partner>& partner = candidate_.partner;
        if (!partner || gate_.book == nullptr) {
            find_identity();
        } else if (gate_.finds_host_names && gate_.accounts != nullptr &&
                   gate_.book->names_hosts_for(partner->channel)) {
            request_ = gate_.accounts->find_host_name(partner->address, [this](std::string name) {
                client().host_name = std::move(name);
                apply_mapping();
            });
        } else {
            apply_mapping();
        }
    }

private:
    Partner& client() { return candidate_.partner.value(); }
    [[nodiscard]] bool has_proved() const { return candidate_.password == Password::right; }

    void apply_mapping() {
        const auto [rule, warning] = gate_.book->mapping_for(client());
        if (warning != nullptr) {
            verdict_.warners.push_back(warning->type());
            verdict_.warnings.push_back(fmt::format("AMQ9787W: {} would have been blocked by {}",
                                                    describe(client()), warning->text()));
        }
        if (rule != nullptr) {
            verdict_.rule = *rule;
            if (rule->blocks()) {
                finish(deny(
                    "AMQ9777E: the channel was blocked",
                    fmt::format("{} matches {}; to let it in: {}", describe(client()), rule->text(),
                                command_to_admit(*rule, client(), has_proved()))));
                return;
            }
            if (rule->has(MQCACH_MCA_USER_ID)) {
                candidate_.user = rule->definition().text(MQCACH_MCA_USER_ID);
            }
        }
        find_identity();
    }

    void find_identity() {
        // It needs no group, and must get in to mend things while a directory is down.
        if (candidate_.is_owner) {
            conclude({.user = candidate_.user, .is_administrator = true});
            return;
        }
        const auto self = shared_from_this();
        request_ = identify(gate_.accounts, gate_.login_rules, candidate_.user,
                            [this](Identity identity) { conclude(std::move(identity)); });
    }

    void conclude(Identity identity) {
        identity.proven = candidate_.proven;
        finish(check_password_demands(identity)
                   .and_then([&] { return check_blocked_users(identity); })
                   .map([&] { return identity; }));
    }

    tl::expected<void, Denial> check_password_demands(const Identity& identity) {
        if (candidate_.password != Password::unchecked) {
            return {};
        }
        if (auto met = check_demand(gate_.login_rules, identity, !candidate_.partner); !met) {
            return met;
        }
        const std::optional<ChannelRule>& rule = verdict_.rule;
        const std::int32_t demand =
            rule ? rule->definition().integer(MQIA_CHECK_CLIENT_BINDING) : MQCHK_AS_Q_MGR;
        if (!rule || demand == MQCHK_AS_Q_MGR ||
            (demand == MQCHK_REQUIRED_ADMIN && !identity.is_administrator)) {
            return {};
        }
        const std::string cause = fmt::format("{} matches {}", describe(client()), rule->text());
        const std::string command = command_to_admit(*rule, client(), false);
        if (gate_.login_rules.of_clients == Demand::none) {
            return deny("AMQ9793E: the channel demands a password, and none can be checked",
                        fmt::format("{}, but CONNAUTH is blank or has CHCKCLNT(NONE); to let it in "
                                    "without a password: {}",
                                    cause, command));
        }
        return deny("AMQ9791E: no user and password were given, and the channel demands them",
                    fmt::format("{}; to let it in without: {}", cause, command));
    }

    tl::expected<void, Denial> check_blocked_users(const Identity& identity) {
        if (gate_.book == nullptr || !candidate_.partner || client().queue_manager) {
            return {};
        }
        const ChannelRule* rule =
            gate_.book->block_on_user(client().channel, identity.user, identity.is_administrator);
        if (rule == nullptr) {
            return {};
        }
        const std::string who = fmt::format("user '{}'{}", identity.user,
                                            identity.is_administrator ? ", an administrator," : "");
        if (rule->only_warns()) {
            verdict_.warners.push_back(rule->type());
            verdict_.warnings.push_back(
                fmt::format("AMQ9786W: {} would have been blocked by {}", who, rule->text()));
            return {};
        }
        verdict_.rule = *rule;
        return deny("AMQ9776E: the channel was blocked by user",
                    fmt::format("{} matches {}; to let it use this channel: {}", who, rule->text(),
                                command_to_unblock(*rule, client().channel, identity)));
    }

    void finish(Admission admission) {
        verdict_.admission = std::move(admission);
        verdict_.user = candidate_.user;
        std::exchange(done_, nullptr)(std::move(verdict_));
    }

    Gate gate_;
    Candidate candidate_;
    Callback<Verdict> done_;
    Verdict verdict_;
    Request request_;
};

}  // namespace

Request screen(Gate gate, Candidate candidate, Callback<Verdict> done) {
    const auto screening =
        std::make_shared<Screening>(std::move(gate), std::move(candidate), std::move(done));
    screening->start();
    return screening;
}

Verdict screen_address(const RuleBook& book, std::string_view address) {
    const ChannelRule* rule = book.block_on_address(address);
    if (rule == nullptr) {
        return {};
    }
    if (rule->only_warns()) {
        return {.warnings = {fmt::format("AMQ9787W: {} would have been blocked by {}", address,
                                         rule->text())}};
    }
    return {deny("AMQ9782E: the address is blocked",
                 fmt::format("{} matches {}; to let it in: {}", address, rule->text(),
                             command_to_unblock(*rule, address))),
            *rule};
}

}  // namespace quoin::security
