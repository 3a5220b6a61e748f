#include "admin/explaining.hpp"

#include <utility>

#include "engine/authority/service.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

Attempt<Shown> check_authority(const engine::AuthorityService& service,
                               const security::Identity& user, const ExplainAccess& question,
                               Shown shown) {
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
    for (const security::Need& need : needs) {
        shown.findings.push_back(security::explain(service.table(), need));
    }
    return shown;
}

}  // namespace

void explain_access(engine::QueueManager& queue_manager, const ExplainAccess& question,
                    Callback<Attempt<Shown>> done) {
    engine::AuthorityService& service = queue_manager.authority();
    service.users().learn(question.user, [&service, question, done = std::move(done)]() mutable {
        done(check_authority(service, service.users().identity_of(question.user), question, {}));
    });
}

}  // namespace quoin::admin
