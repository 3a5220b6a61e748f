#include "tls/self_signed.hpp"

#include <cstdint>

#include "tls/openssl.hpp"

namespace quoin::tls {
namespace {

constexpr long seconds_in_a_day = 24L * 60 * 60;
constexpr long days_of_validity = 3650;

bool add_extension(X509* certificate, int identifier, const char* value) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension{
        X509V3_EXT_nconf_nid(nullptr, nullptr, identifier, value)};
    return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
}

/// A browser refuses a second certificate that has the issuer and the number of one it has seen.
bool set_serial_number(X509* certificate) {
    std::uint64_t number = 0;
    return RAND_bytes(reinterpret_cast<unsigned char*>(&number), sizeof number) == 1 &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), number | 1U) == 1;
}

bool set_names(X509* certificate) {
    X509_NAME* const name = X509_get_subject_name(certificate);
    return X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                      reinterpret_cast<const unsigned char*>("localhost"), -1, -1,
                                      0) == 1 &&
           X509_set_issuer_name(certificate, name) == 1 &&
           add_extension(certificate, NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1,IP:::1");
}

bool fill(X509* certificate, EVP_PKEY* key) {
    return X509_set_version(certificate, X509_VERSION_3) == 1 && set_serial_number(certificate) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -seconds_in_a_day) != nullptr &&
           X509_gmtime_adj(X509_getm_notAfter(certificate), days_of_validity * seconds_in_a_day) !=
               nullptr &&
           set_names(certificate) &&
           // Whoever trusts it must not thereby trust all that its key might sign.
           add_extension(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
           add_extension(certificate, NID_ext_key_usage, "serverAuth") &&
           X509_set_pubkey(certificate, key) == 1 && X509_sign(certificate, key, EVP_sha256()) > 0;
}

}  // namespace

Outcome<std::string> make_self_signed() {
    if (const Outcome<void> loaded = load_openssl(); !loaded) {
        return failure_of(loaded);
    }
    const OwnedKey key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
    const OwnedCertificate certificate{X509_new()};
    const Owned<BIO, BIO_free> output{BIO_new(BIO_s_mem())};
    if (!key || !certificate || !output || !fill(certificate.get(), key.get()) ||
        PEM_write_bio_X509(output.get(), certificate.get()) != 1 ||
        PEM_write_bio_PrivateKey(output.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) !=
            1) {
        return refuse(Reason::ssl_initialization_error,
                      "cannot make a certificate: " + take_openssl_error());
    }
    char* text = nullptr;
    const long size = BIO_ctrl(output.get(), BIO_CTRL_INFO, 0, static_cast<void*>(&text));
    return std::string(text, static_cast<std::size_t>(size));
}

}  // namespace quoin::tls
