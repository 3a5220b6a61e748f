// The part of MQCONN that settles who the application is, and whether it is let in.

#include <cmqcfc.h>

#include "channel/conversation.hpp"
#include "channel/login_events.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/events/events.hpp"

namespace quoin::channel {
namespace {

/// All that is known of it, for the log.
Refusal in_full(const security::Denial& denial) {
    const auto& [refusal, cause] = denial;
    return {refusal.reason, refusal.explanation + (cause.empty() ? "" : ": ") + cause};
}

security::Candidate candidate_at(const Outlet& outlet, const security::Identity& so_far) {
    using Password = security::Candidate::Password;
    const Peer& peer = outlet.peer();
    security::Candidate candidate{
        .user = so_far.user,
        .proven = so_far.proven,
        .password = so_far.proven.empty() ? Password::unchecked : Password::right};
    const bool is_adopted = !so_far.proven.empty() && so_far.user == so_far.proven &&
                            outlet.environment().queue_manager.login_rules().adopts_user;
    if (outlet.is_local()) {
        candidate.is_owner = peer.is_owner && (!is_adopted || so_far.user == peer.user);
        return candidate;
    }
    candidate.partner = {
        .channel = std::string{outlet.terms().channel.view()},
        .address = host_of(peer),
        .certificate = peer.tls ? peer.tls->peer : std::nullopt,
        .user = is_adopted ? so_far.user : std::string{outlet.claimed_user().view()}};
    return candidate;
}

}  // namespace

Result<void> Service::check_address(const Peer& peer) const {
    const security::RuleBook* book = engine::rules_in_force(environment_->queue_manager);
    if (book == nullptr || peer.kind == Peer::Kind::local) {
        return {};
    }
    const security::Verdict verdict = security::screen_address(*book, host_of(peer));
    for (const std::string& warning : verdict.warnings) {
        environment_->diagnostics.warning(warning);
    }
    if (!verdict.admission || !verdict.warnings.empty()) {
        environment_->queue_manager.events().note_blocked_channel({.address = host_of(peer)},
                                                                  MQRQ_CHANNEL_BLOCKED_ADDRESS,
                                                                  verdict.admission.has_value());
    }
    if (!verdict.admission) {
        return fail(in_full(verdict.admission.error()).explanation);
    }
    return {};
}

void Conversation::log_in(const wire::ConnectCall& fields) {
    Environment& environment = outlet_.environment();
    security::Applicant applicant{
        // A local program's own name is not cut to the 12 bytes that messages carry.
        .user = outlet_.is_local() ? outlet_.peer().user : std::string{outlet_.user().view()},
        .host = outlet_.is_local() ? "" : host_of(outlet_.peer()),
        .credentials = std::exchange(credentials_, std::nullopt)};
    if (applicant.credentials && environment.passwords == nullptr) {
        applicant.credentials->defect = "this server has no way to check a password";
    }
    identity_ = {};
    const auto log_denial = [this, fields, user = applicant.user](const security::Denial& denial) {
        log(in_full(denial));
        report_refused_password(outlet_, fields, user);
    };
    const auto go_on = [this, fields](const security::Admission& admission) {
        login_.reset();
        admission ? screen(fields, *admission) : refuse_login(fields, admission.error().refusal);
    };
    const security::LoginRules& rules = environment.queue_manager.login_rules();
    if (const auto admission = security::admit_without_checking(rules, applicant)) {
        if (!*admission) {
            log_denial(admission->error());
        }
        go_on(*admission);
        return;
    }
    login_ = std::make_shared<security::Login>(rules, std::move(applicant), *environment.passwords,
                                               environment.runtime, log_denial, go_on);
}

void Conversation::screen(const wire::ConnectCall& fields, const security::Identity& so_far) {
    identity_.proven = so_far.proven;
    const auto conclude = [this, fields](security::Verdict verdict) {
        login_.reset();
        for (const std::string& warning : verdict.warnings) {
            outlet_.warn(warning + ": " + describe());
        }
        report_verdict(outlet_, fields, verdict);
        if (verdict.admission) {
            identity_ = std::move(*verdict.admission);
            finish_connect(fields);
        } else {
            log(in_full(verdict.admission.error()));
            refuse_login(fields, verdict.admission.error().refusal);
        }
    };
    // It is in place beforehand, so that a verdict which comes at once leaves nothing to wait for.
    const auto request = std::make_shared<security::Request>();
    login_ = request;
    *request = engine::screen(outlet_.environment().queue_manager, candidate_at(outlet_, so_far),
                              conclude);
}

void Conversation::refuse_login(const wire::ConnectCall& fields, const Refusal& refusal) {
    start_answer(refusal.explanation)
        .add_call(header_, {0, MQCC_FAILED, refusal.reason, handle_}, fields);
    outlet_.send();
}

}  // namespace quoin::channel
