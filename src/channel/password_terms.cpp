#include "channel/password_terms.hpp"

#include <fmt/core.h>

namespace quoin::channel {
namespace {

constexpr std::uint8_t last_level_without_scrambling = 12;
constexpr std::uint16_t latin_1 = 819;

bool is_java(const wire::InitialData& offer) {
    return offer.product.view().starts_with("MQJ");
}

bool scrambles(const wire::InitialData& shown, const Peer& peer) {
    return !peer.tls && shown.level > last_level_without_scrambling &&
           shown.password_protection.front() != 0;
}

security::Credentials unusable(std::string defect) {
    return {.defect = std::move(defect)};
}

std::string in_utf8(std::string_view text, bool is_latin_1) {
    std::string result;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (is_latin_1 && code >= 0x80U) {
            result += static_cast<char>(0xC0U | (code >> 6U));
            result += static_cast<char>(0x80U | (code & 0x3FU));
        } else {
            result += letter;
        }
    }
    return result;
}

}  // namespace

/// IBM's Java client refuses a server of a later level that will not have passwords scrambled. But
/// it takes its own level from objections alone. So if it is shown an earlier one with no
/// objection, it stops scrambling and gives up nothing else.
wire::InitialData asking_for_clear_passwords(wire::InitialData answer,
                                             const wire::InitialData& offer, const Peer& peer) {
    if (is_java(offer) && scrambles(answer, peer)) {
        answer.level = last_level_without_scrambling;
    }
    return answer;
}

PasswordTerms::PasswordTerms(const wire::InitialData& shown, const wire::InitialData& offer,
                             const Peer& peer)
    : is_scrambled_(scrambles(shown, peer)), is_java_(is_java(offer)), ccsid_(offer.ccsid) {}

std::optional<security::Credentials> PasswordTerms::read(const wire::Credentials& flow) const {
    if (flow.type == MQCSP_AUTH_NONE) {
        return std::nullopt;
    }
    if (flow.type != MQCSP_AUTH_USER_ID_AND_PWD) {
        return unusable("tokens are not supported: have the client give a user and a password");
    }
    if (is_scrambled_) {
        return unusable(
            "the client scrambled its password by IBM's unpublished scheme, so it cannot be "
            "checked; it sends a usable one over TLS: set SSLCIPH on the channel, and the same "
            "cipher in the client");
    }
    if (flow.user.size() > MQ_CLIENT_USER_ID_LENGTH ||
        flow.password.size() > MQ_CSP_PASSWORD_LENGTH) {
        return unusable(fmt::format("a user may have {} bytes at most, and a password {}",
                                    MQ_CLIENT_USER_ID_LENGTH, MQ_CSP_PASSWORD_LENGTH));
    }
    // Whatever its CCSID, the Java client sends the low byte of each character here.
    return security::Credentials{in_utf8(flow.user, is_java_), in_utf8(flow.password, is_java_)};
}

std::optional<security::Credentials> PasswordTerms::read(const wire::UserData& flow) const {
    if (flow.password.empty()) {
        return std::nullopt;
    }
    const std::string_view user =
        flow.long_name.empty() ? flow.short_name.view() : flow.long_name.view();
    return security::Credentials{in_utf8(user, ccsid_ == latin_1),
                                 in_utf8(flow.password.view(), ccsid_ == latin_1)};
}

}  // namespace quoin::channel
