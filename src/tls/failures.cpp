#include "tls/failures.hpp"

#include "tls/certificates.hpp"
#include "trust/peer_name.hpp"

namespace quoin::tls {
namespace {

std::string fault_of(int error, const X509* certificate) {
    switch (error) {
        case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
        case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
        case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
            return "is not trusted: the key repository lacks the certificate of its issuer, '" +
                   trust::to_text(describe(certificate).issuer) + "'";
        case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
        case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
            return "is not trusted: it is self-signed, and is not in the key repository";
        case X509_V_ERR_CERT_HAS_EXPIRED:
            return "has expired";
        case X509_V_ERR_CERT_NOT_YET_VALID:
            return "is not valid yet";
        case X509_V_ERR_CERT_REVOKED:
            return "has been revoked";
        case X509_V_ERR_INVALID_PURPOSE:
            return "is not for this use: check its key usage and extended key usage";
        default:
            return std::string{"is not accepted: "} + X509_verify_cert_error_string(error);
    }
}

/// Empty for a failure that OpenSSL's own words describe as well as any.
std::string_view meaning_of(int error, bool is_server) {
    switch (error) {
        case SSL_R_TLSV1_ALERT_UNKNOWN_CA:
        case SSL_R_TLSV1_ALERT_DECRYPT_ERROR:
        case SSL_R_SSLV3_ALERT_BAD_CERTIFICATE:
        case SSL_R_SSLV3_ALERT_CERTIFICATE_EXPIRED:
        case SSL_R_SSLV3_ALERT_CERTIFICATE_REVOKED:
        case SSL_R_SSLV3_ALERT_CERTIFICATE_UNKNOWN:
        case SSL_R_SSLV3_ALERT_UNSUPPORTED_CERTIFICATE:
            return is_server ? "the client does not accept the queue manager's certificate"
                             : "the queue manager does not accept this client's certificate";
        case SSL_R_SSLV3_ALERT_HANDSHAKE_FAILURE:
            return is_server ? "the client gave up"
                             : "the queue manager has no certificate for the channel, or none that "
                               "suits the CipherSpec; its log says which";
        case SSL_R_NO_SHARED_CIPHER:
            return "the client offers no cipher that is supported and suits the kind of key, RSA "
                   "or ECDSA, in the queue manager's certificate";
        case SSL_R_UNSUPPORTED_PROTOCOL:
        case SSL_R_VERSION_TOO_LOW:
        case SSL_R_TLSV1_ALERT_PROTOCOL_VERSION:
            return "the ends have no version of TLS in common, and none before 1.2 is supported";
        case SSL_R_WRONG_VERSION_NUMBER:
            return "what the peer sent is not TLS";
        default:
            return {};
    }
}

}  // namespace

Refusal explain_verification(X509_STORE_CTX* verification) {
    const int error = X509_STORE_CTX_get_error(verification);
    const X509* const own = X509_STORE_CTX_get0_cert(verification);
    const X509* const current = X509_STORE_CTX_get_current_cert(verification);
    const X509* const faulty = current == nullptr ? own : current;
    std::string text = "the peer's certificate, '" + subject_of(own) + "', ";
    if (faulty != own) {
        text += "depends on that of '" + subject_of(faulty) + "', which ";
    }
    return {error == X509_V_ERR_CERT_REVOKED ? Reason::ssl_certificate_revoked
                                             : Reason::ssl_initialization_error,
            text + fault_of(error, faulty)};
}

Refusal explain_failure(const SSL* connection, Reason reason) {
    const unsigned long error = ERR_peek_error();
    const int code = ERR_GET_LIB(error) == ERR_LIB_SSL ? ERR_GET_REASON(error) : 0;
    const std::string meaning{meaning_of(code, SSL_is_server(connection) == 1)};
    const std::string words = take_openssl_error();
    if (meaning.empty()) {
        return {reason, "TLS failed: " + words};
    }
    // In TLS 1.3 a client learns only after its handshake that its certificate was refused.
    return {Reason::ssl_initialization_error, meaning + " (" + words + ")"};
}

}  // namespace quoin::tls
