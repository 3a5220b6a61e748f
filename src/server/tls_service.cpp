#include "server/tls_service.hpp"

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/queue_manager.hpp"
#include "tls/key_files.hpp"
#include "trust/letters.hpp"
#include "trust/server_name.hpp"

namespace quoin::server {
namespace {

using objects::Definition;

bool uses_tls(const Definition& channel) {
    return channel.kind() == objects::Kind::server_connection_channel &&
           !channel.text(MQCACH_SSL_CIPHER_SPEC).empty();
}

}  // namespace

HandshakePlan TlsService::plan_for(std::string_view requested_name) const {
    const std::optional<std::string> name = trust::channel_in(requested_name);
    const Definition* channel =
        name ? queue_manager_.stored(objects::Family::channel, *name) : nullptr;
    channel = channel != nullptr && uses_tls(*channel) ? channel : nullptr;
    const std::string_view cipher_spec =
        channel != nullptr ? channel->text(MQCACH_SSL_CIPHER_SPEC) : "ANY";
    return {key_source(),
            {.label = label_for(channel),
             .ciphers = trust::parse_cipher_spec(cipher_spec).value_or(trust::all_ciphers()),
             .is_strict = queue_manager_.definition().integer(MQIA_CERT_VAL_POLICY) ==
                          MQ_CERT_VAL_POLICY_RFC5280}};
}

HandshakePlan TlsService::plan_for_web(bool may_sign_itself) const {
    HandshakePlan plan = plan_for({});
    plan.terms.asks_for_certificate = false;
    if (may_sign_itself) {
        plan.stand_in = folder_ / "self-signed.pem";
    }
    return plan;
}

void TlsService::refresh(Callback<Outcome<void>> done) {
    std::vector<tls::Label> labels;
    for (const Definition& channel : queue_manager_.describe_all(objects::Family::channel, {})) {
        if (uses_tls(channel)) {
            labels.push_back(label_for(&channel));
        }
    }
    const auto outcome = std::make_shared<Outcome<void>>();
    handshakes_.runtime.offload(
        Lane::handshakes,
        [outcome, keys = handshakes_.keys, source = key_source(), labels = std::move(labels)] {
            // Scripts refresh out of habit, and that needs no keys while no channel does.
            // Nor is there anything to lose before the first keys have been put in place.
            if (labels.empty() || (keys->is_empty() && !tls::has_files(source.repository))) {
                keys->forget();
            } else {
                *outcome = keys->reload(source, labels);
            }
        },
        [outcome, done = std::move(done)]() mutable { done(*outcome); });
}

trust::KeySource TlsService::key_source() const {
    const Definition& manager = queue_manager_.definition();
    std::string_view repository = manager.text(MQCA_SSL_KEY_REPOSITORY);
    // The default is in IBM's folder for the queue manager, and stands for the same place in ours.
    const std::string ibm_folder = fmt::format("/var/mqm/qmgrs/{}/", manager.name());
    if (repository.starts_with(ibm_folder)) {
        repository.remove_prefix(ibm_folder.size());
    }
    return {.repository = folder_ / (repository.empty() ? "ssl/key" : repository),
            .password = std::string{manager.text(MQCA_SSL_KEY_REPO_PASSWORD)}};
}

tls::Label TlsService::label_for(const Definition* channel) const {
    const Definition& manager = queue_manager_.definition();
    const bool has_own = channel != nullptr && !channel->text(MQCA_CERT_LABEL).empty();
    const std::string_view text = (has_own ? *channel : manager).text(MQCA_CERT_LABEL);
    const std::string usual = "IBMWEBSPHEREMQ" + trust::upper_case(manager.name());
    return {std::string{text}, text.empty() || trust::upper_case(text) == usual};
}

}  // namespace quoin::server
