#include "admin/tls_commands.hpp"

#include <cmqcfc.h>

#include "admin/mqsc/parser.hpp"
#include "base/trimming.hpp"
#include "trust/cipher_spec.hpp"
#include "trust/peer_name.hpp"

namespace quoin::admin {

Attempt<void> check_tls_assignment(const Assignment& assignment) {
    const auto* const text = std::get_if<std::string>(&assignment.value);
    if (text == nullptr || trimmed(*text).empty()) {
        return {};
    }
    if (assignment.selector == MQCACH_SSL_CIPHER_SPEC) {
        if (const auto ciphers = trust::parse_cipher_spec(*text); !ciphers) {
            return failure(Cause::bad_cipher, {}, "In SSLCIPH, " + ciphers.error().message + '.');
        }
    } else if (assignment.selector == MQCACH_SSL_PEER_NAME) {
        if (const auto name = trust::PeerName::parse(*text); !name) {
            return failure(Cause::bad_value, {}, "In SSLPEER, " + name.error().message + '.');
        }
    }
    return {};
}

bool refreshes_tls(std::string_view text) {
    const auto command = mqsc::parse(text);
    const auto* const refresh = command ? std::get_if<RefreshSecurity>(&*command) : nullptr;
    return refresh != nullptr && refresh->type == RefreshSecurity::Type::tls;
}

Failure failed_tls_refresh(const Refusal& refusal) {
    return {Cause::queue_manager, {}, "Nothing has changed, because " + refusal.explanation};
}

}  // namespace quoin::admin
