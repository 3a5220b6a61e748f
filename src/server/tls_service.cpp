#include "server/tls_service.hpp"

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/message_channels.hpp"
#include "base/letters.hpp"
#include "engine/queue_manager.hpp"
#include "mover/settings.hpp"
#include "tls/key_files.hpp"
#include "trust/server_name.hpp"

namespace quoin::server {
namespace {

using objects::Definition;

bool uses_tls(const Definition& channel) {
    return (channel.kind() == objects::Kind::server_connection_channel ||
            admin::is_message_channel(channel.kind())) &&
           !channel.text(MQCACH_SSL_CIPHER_SPEC).empty();
}

/// Any other may be the one that calls, which needs no certificate unless it names one.
bool only_answers(const Definition& channel) {
    return channel.kind() == objects::Kind::server_connection_channel ||
           mover::only_answers(channel.kind());
}

/// A CLUSSDR has no CERTLABL, and shows the queue manager's certificate.
std::string_view own_label_of(const Definition& channel) {
    return objects::find_attribute(channel.kind(), MQCA_CERT_LABEL) != nullptr
               ? channel.text(MQCA_CERT_LABEL)
               : "";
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
            {.label = label_for(channel != nullptr ? own_label_of(*channel) : ""),
             .ciphers = trust::parse_cipher_spec(cipher_spec).value_or(trust::all_ciphers()),
             .is_strict = is_strict()}};
}

Result<HandshakePlan> TlsService::plan_to_call(const mover::Dialing& dialing) const {
    return trust::parse_cipher_spec(dialing.cipher_spec).map([&](trust::Ciphers ciphers) {
        return HandshakePlan{key_source(),
                             {.label = label_for(dialing.certificate_label),
                              .ciphers = std::move(ciphers),
                              .server_name = trust::server_name_of(dialing.channel.view()),
                              .is_strict = is_strict()}};
    });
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
    load_into(handshakes_.keys, std::move(done));
}

void TlsService::warn_of_unusable_keys(Diagnostics& log) {
    // They are not kept, since a first handshake may find that they have been replaced.
    load_into(std::make_shared<KeyCache>(), [&log](const Outcome<void>& loaded) {
        if (!loaded) {
            log.warning("TLS channels will fail: " + loaded.error().explanation);
        }
    });
}

void TlsService::load_into(std::shared_ptr<KeyCache> cache, Callback<Outcome<void>> done) {
    std::vector<tls::Label> labels;
    bool is_used = false;
    for (const Definition& channel : queue_manager_.describe_all(objects::Family::channel, {})) {
        if (uses_tls(channel)) {
            is_used = true;
            tls::Label label = label_for(own_label_of(channel));
            if (only_answers(channel) || !label.is_default) {
                labels.push_back(std::move(label));
            }
        }
    }
    const auto outcome = std::make_shared<Outcome<void>>();
    handshakes_.runtime.offload(
        Lane::handshakes,
        [outcome, is_used, keys = std::move(cache), source = key_source(),
         labels = std::move(labels)] {
            // Scripts refresh out of habit, and that needs no keys while no channel does.
            // Nor is there anything to lose before the first keys have been put in place.
            if (!is_used || (keys->is_empty() && !tls::has_files(source.repository))) {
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

tls::Label TlsService::label_for(std::string_view own) const {
    const Definition& manager = queue_manager_.definition();
    const std::string_view text = own.empty() ? manager.text(MQCA_CERT_LABEL) : own;
    const std::string usual = "IBMWEBSPHEREMQ" + upper_case(manager.name());
    return {std::string{text}, text.empty() || upper_case(text) == usual};
}

bool TlsService::is_strict() const {
    return queue_manager_.definition().integer(MQIA_CERT_VAL_POLICY) == MQ_CERT_VAL_POLICY_RFC5280;
}

}  // namespace quoin::server
