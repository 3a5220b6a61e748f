#include "admin/explaining.hpp"

#include <memory>
#include <utility>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/message_channels.hpp"
#include "engine/authority/service.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

using security::Finding;

Finding finding_of(const security::Denial& denial) {
    return {false, denial.refusal.explanation + (denial.cause.empty() ? "" : ": ") + denial.cause};
}

/// What would end a caller's connection before it could say who it is.
std::optional<Finding> find_obstacle(const engine::QueueManager& queue_manager,
                                     const ExplainAccess& question) {
    if (const security::RuleBook* book = engine::rules_in_force(queue_manager)) {
        if (const auto verdict = security::screen_address(*book, question.address);
            !verdict.admission) {
            return finding_of(verdict.admission.error());
        }
    }
    const objects::Definition* channel =
        queue_manager.stored(objects::Family::channel, question.channel);
    const bool is_of_partner = !question.queue_manager.empty();
    if (channel == nullptr) {
        return Finding{false, fmt::format("there is no such channel; to make it: DEFINE "
                                          "CHANNEL('{}') CHLTYPE({})",
                                          question.channel, is_of_partner ? "RCVR" : "SVRCONN")};
    }
    if (is_of_partner && (!is_message_channel(channel->kind()) ||
                          channel->kind() == objects::Kind::cluster_sender_channel)) {
        return Finding{false, "the channel's type is none of RCVR, CLUSRCVR, RQSTR, SDR and SVR"};
    }
    if (!is_of_partner && channel->kind() != objects::Kind::server_connection_channel) {
        return Finding{false, "the channel's type is not SVRCONN"};
    }
    return std::nullopt;
}

/// The user has been looked up.
security::Candidate candidate_for(const engine::QueueManager& queue_manager,
                                  const ExplainAccess& question) {
    security::Candidate candidate{.user = question.user};
    candidate.password = security::Candidate::Password::assumed;
    if (question.channel.empty()) {
        candidate.is_owner =
            queue_manager.authority().users().identity_of(question.user).is_administrator;
        return candidate;
    }
    const std::string_view fixed_user =
        queue_manager.stored(objects::Family::channel, question.channel)->text(MQCACH_MCA_USER_ID);
    if (!fixed_user.empty()) {
        candidate.user = fixed_user;
    }
    candidate.partner = {.channel = question.channel, .address = question.address};
    if (question.queue_manager.empty()) {
        candidate.partner->user = question.user;
    } else {
        // As in mover/admission.cpp.
        candidate.partner->queue_manager = question.queue_manager;
        candidate.is_owner = true;
    }
    return candidate;
}

Attempt<Shown> conclude(const engine::AuthorityService& service, const ExplainAccess& question,
                        const security::Verdict& verdict) {
    if (!verdict.admission) {
        return Shown{.findings = {finding_of(verdict.admission.error())}};
    }
    const security::Identity& user = *verdict.admission;
    std::vector needs{security::need_of_queue_manager(user, {security::Authority::connect})};
    if (question.object) {
        engine::Access access{*question.object, {}, question.topic_string};
        for (const security::Authority word : question.wanted) {
            access.wanted |= security::meaning_of(word, access.object.type);
        }
        const auto more = service.needs_of(user, access);
        if (!more) {
            return failure(Cause::not_found, access.object.name, more.error().explanation);
        }
        needs.insert(needs.end(), more->begin(), more->end());
    }
    Shown shown;
    shown.findings.push_back(
        {true, fmt::format("it is let in as user '{}'{}", user.user,
                           verdict.rule ? ", by " + verdict.rule->text() : "")});
    for (const security::Need& need : needs) {
        shown.findings.push_back(security::explain(service.table(), need));
    }
    return shown;
}

/// A message channel acts as the verdict's user. If there is none, it has every authority.
void conclude_for_partner(engine::AuthorityService& service, const ExplainAccess& question,
                          security::Verdict verdict, Callback<Attempt<Shown>> done) {
    if (verdict.user.empty()) {
        verdict.admission = security::Identity{.user = std::string{security::administrator_name},
                                               .is_administrator = true};
        done(conclude(service, question, verdict));
        return;
    }
    const std::string user = verdict.user;
    service.users().learn(
        user, [&service, question, verdict = std::move(verdict), done = std::move(done)]() mutable {
            verdict.admission = service.users().identity_of(verdict.user);
            done(conclude(service, question, verdict));
        });
}

void screen(const engine::QueueManager& queue_manager, const ExplainAccess& question,
            Callback<Attempt<Shown>> done) {
    if (!question.channel.empty()) {
        if (const std::optional<Finding> obstacle = find_obstacle(queue_manager, question)) {
            done(Shown{.findings = {*obstacle}});
            return;
        }
    }
    // Nobody gives up on a command, so the answer itself keeps the request.
    const auto request = std::make_shared<security::Request>();
    *request =
        engine::screen(queue_manager, candidate_for(queue_manager, question),
                       [request, &service = queue_manager.authority(), question,
                        done = std::move(done)](const security::Verdict& verdict) mutable {
                           if (verdict.admission && !question.queue_manager.empty()) {
                               conclude_for_partner(service, question, verdict, std::move(done));
                           } else {
                               done(conclude(service, question, verdict));
                           }
                       });
}

}  // namespace

void explain_access(engine::QueueManager& queue_manager, const ExplainAccess& question,
                    Callback<Attempt<Shown>> done) {
    if (!question.queue_manager.empty()) {
        screen(queue_manager, question, std::move(done));
        return;
    }
    queue_manager.authority().users().learn(
        question.user, [&queue_manager, question, done = std::move(done)]() mutable {
            screen(queue_manager, question, std::move(done));
        });
}

}  // namespace quoin::admin
