#include "mover/trouble.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

namespace quoin::mover {
namespace {

using wire::StatusCode;

struct Meaning {
    StatusCode code;
    int number;
    std::string_view text;
};

constexpr std::array meanings{
    Meaning{StatusCode::unknown_channel, amq::unknown_to_partner, "has no channel of this name"},
    Meaning{StatusCode::wrong_channel_type, amq::wrong_type,
            "has a channel of this name whose type does not suit this one"},
    Meaning{StatusCode::queue_manager_unavailable, amq::partner_unavailable, "is not available"},
    Meaning{StatusCode::sequence_error, amq::sequence_error, "has another sequence number"},
    Meaning{StatusCode::queue_manager_ending, amq::partner_ending, "is ending"},
    Meaning{StatusCode::cannot_store, amq::partner_cannot_put, "cannot store a message"},
    Meaning{StatusCode::closed, amq::stopped, "has had the channel stopped"},
    Meaning{StatusCode::timed_out, amq::timed_out, "has heard nothing for too long"},
    Meaning{StatusCode::protocol_error, amq::protocol_error, "has found a fault in the protocol"},
    Meaning{StatusCode::security_failure, amq::unavailable_to_partner,
            "does not let this queue manager in"},
    Meaning{StatusCode::wrap_mismatch, amq::wrap_mismatch, "has another SEQWRAP"},
    Meaning{StatusCode::channel_unavailable, amq::unavailable_to_partner,
            "cannot run the channel now"},
    Meaning{StatusCode::cipher_mismatch, amq::cipher_mismatch, "has another SSLCIPH"},
    Meaning{StatusCode::peer_name_mismatch, amq::peer_name_mismatch,
            "does not accept the name in our certificate"},
    Meaning{StatusCode::certificate_problem, amq::no_certificate,
            "is not content with the certificates"},
    Meaning{StatusCode::tls_refresh, amq::stopped, "is refreshing its TLS keys"},
    Meaning{StatusCode::unsupported_level, amq::negotiation_failed,
            "does not speak our level of the protocol"},
    Meaning{StatusCode::negotiation_failed, amq::negotiation_failed, "cannot agree on terms"},
};

Meaning meaning_of(StatusCode code) {
    const auto* found = std::ranges::find(meanings, code, &Meaning::code);
    return found != meanings.end()
               ? *found
               : Meaning{code, amq::unavailable_to_partner, "has ended the channel"};
}

}  // namespace

std::string Trouble::in_full() const {
    return fmt::format("AMQ{:04}E: {}", number, text);
}

Trouble Trouble::from_full(std::string_view text) {
    constexpr std::string_view form = "AMQ0000E: ";
    Trouble read{amq::bad_definition, std::string{text}};
    if (text.starts_with("AMQ") && text.size() > form.size()) {
        std::from_chars(text.begin() + form.find('0'), text.end(), read.number);
        read.text.erase(0, form.size());
    }
    return read;
}

Trouble broken_protocol(std::string_view what) {
    return {amq::protocol_error, fmt::format("the partner broke the protocol: {}", what),
            StatusCode::protocol_error};
}

std::string describe(const Refusal& refusal) {
    return fmt::format("{} ({}){}{}", static_cast<int>(refusal.reason), name_of(refusal.reason),
                       refusal.explanation.empty() ? "" : ": ", refusal.explanation);
}

Trouble failed_call(int number, std::string_view doing, const Refusal& refusal) {
    return {number, fmt::format("cannot {}: {}", doing, describe(refusal)),
            refusal.reason == Reason::q_mgr_stopping ? StatusCode::queue_manager_ending
                                                     : StatusCode::channel_unavailable};
}

Trouble own_refusal(StatusCode code, std::string explanation) {
    return {meaning_of(code).number, std::move(explanation), code};
}

Trouble partners_refusal(StatusCode code, std::string_view explanation) {
    const Meaning meaning = meaning_of(code);
    return {meaning.number,
            explanation.empty()
                ? fmt::format("the partner {} (status {}); its log says more", meaning.text,
                              static_cast<int>(code))
                : fmt::format("the partner {}. It says: {}", meaning.text, explanation),
            code};
}

}  // namespace quoin::mover
