// The part of MQCONN that settles who the application is.

#include "channel/conversation.hpp"
#include "security/login.hpp"

namespace quoin::channel {

void Conversation::log_in(const wire::ConnectCall& fields) {
    Environment& environment = outlet_.environment();
    const Peer& peer = outlet_.peer();
    security::Applicant applicant{
        .user = std::string{outlet_.user().view()},
        .host = outlet_.is_local() ? "" : peer.address.substr(0, peer.address.find('(')),
        .credentials = std::exchange(credentials_, std::nullopt)};
    if (applicant.credentials && environment.passwords == nullptr) {
        applicant.credentials->defect = "this server has no way to check a password";
    }
    identity_ = {};
    const auto log_denial = [this](const security::Denial& denial) {
        const auto& [refusal, cause] = denial;
        log({refusal.reason, refusal.explanation + (cause.empty() ? "" : ": ") + cause});
    };
    const auto conclude = [this, fields](security::Admission admission) {
        login_.reset();
        if (admission) {
            identity_ = std::move(*admission);
            finish_connect(fields);
            return;
        }
        const Refusal& refusal = admission.error().refusal;
        start_answer(refusal.explanation)
            .add_call(header_, {0, MQCC_FAILED, refusal.reason, handle_}, fields);
        outlet_.send();
    };
    const security::LoginRules& rules = environment.queue_manager.login_rules();
    if (auto admission = security::admit_without_checking(rules, applicant)) {
        if (!*admission) {
            log_denial(admission->error());
        }
        conclude(std::move(*admission));
        return;
    }
    login_ = std::make_shared<security::Login>(rules, std::move(applicant), *environment.passwords,
                                               environment.runtime, log_denial, conclude);
}

}  // namespace quoin::channel
