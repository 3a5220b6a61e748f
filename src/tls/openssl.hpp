// OpenSSL, loaded when it is first wanted, so that neither a queue manager nor an application pays
// for it without using TLS. The other folders of src/ never include this.
//
// Each function is a pointer of the same name, which within this namespace hides the declaration in
// OpenSSL's header. So calls and OpenSSL's own macros read as usual, and a function that is missing
// from the list is an error at link time.
#pragma once

#include <memory>
#include <string>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "base/result.hpp"

// clang-format off
#define QUOIN_OPENSSL_FUNCTIONS(EACH) \
    EACH(ASN1_INTEGER_set_uint64) EACH(ASN1_STRING_get0_data) EACH(ASN1_STRING_length) \
    EACH(ASN1_STRING_to_UTF8) EACH(ASN1_TIME_compare) EACH(BIO_clear_flags) EACH(BIO_ctrl) \
    EACH(BIO_free) EACH(BIO_get_data) EACH(BIO_meth_new) EACH(BIO_meth_set_ctrl) \
    EACH(BIO_meth_set_read_ex) EACH(BIO_meth_set_write_ex) EACH(BIO_new) EACH(BIO_new_mem_buf) \
    EACH(BIO_s_mem) EACH(BIO_set_data) EACH(BIO_set_flags) EACH(BIO_set_init) EACH(CRYPTO_free) \
    EACH(d2i_PKCS12_bio) EACH(d2i_PrivateKey_bio) EACH(d2i_X509_bio) EACH(d2i_X509_CRL_bio) \
    EACH(ERR_clear_error) EACH(ERR_peek_error) EACH(ERR_reason_error_string) EACH(EVP_PKCS82PKEY) \
    EACH(EVP_PKEY_free) EACH(EVP_PKEY_Q_keygen) EACH(EVP_sha256) EACH(ISSUING_DIST_POINT_free) \
    EACH(OBJ_obj2nid) EACH(OBJ_obj2txt) EACH(OPENSSL_init_ssl) EACH(OPENSSL_sk_num) \
    EACH(OPENSSL_sk_pop_free) EACH(OPENSSL_sk_value) EACH(OSSL_LIB_CTX_new) \
    EACH(OSSL_LIB_CTX_set0_default) EACH(OSSL_PROVIDER_load) EACH(PEM_read_bio_PrivateKey) \
    EACH(PEM_read_bio_X509_AUX) EACH(PEM_read_bio_X509_CRL) EACH(PEM_write_bio_PrivateKey) \
    EACH(PEM_write_bio_X509) EACH(PKCS12_decrypt_skey) EACH(PKCS12_free) \
    EACH(PKCS12_get_friendlyname) EACH(PKCS12_mac_present) EACH(PKCS12_SAFEBAG_free) \
    EACH(PKCS12_SAFEBAG_get_nid) EACH(PKCS12_SAFEBAG_get0_p8inf) EACH(PKCS12_SAFEBAG_get1_cert) \
    EACH(PKCS12_SAFEBAG_get1_crl) EACH(PKCS12_unpack_authsafes) EACH(PKCS12_unpack_p7data) \
    EACH(PKCS12_unpack_p7encdata) EACH(PKCS12_verify_mac) EACH(PKCS7_free) \
    EACH(PKCS8_PRIV_KEY_INFO_free) EACH(RAND_bytes) EACH(SSL_add_client_CA) \
    EACH(SSL_CIPHER_get_protocol_id) EACH(SSL_client_hello_get0_ciphers) \
    EACH(SSL_client_hello_get0_ext) EACH(SSL_ctrl) EACH(SSL_CTX_ctrl) \
    EACH(SSL_CTX_get_security_level) EACH(SSL_CTX_new) EACH(SSL_CTX_set_client_hello_cb) \
    EACH(SSL_CTX_set_info_callback) EACH(SSL_CTX_set_num_tickets) EACH(SSL_CTX_set_options) \
    EACH(SSL_CTX_set_security_level) EACH(SSL_CTX_set_verify) EACH(SSL_do_handshake) \
    EACH(SSL_free) EACH(SSL_get_current_cipher) EACH(SSL_get_error) EACH(SSL_get_ex_data) \
    EACH(SSL_get_ex_data_X509_STORE_CTX_idx) EACH(SSL_get0_param) EACH(SSL_get0_peer_certificate) \
    EACH(SSL_is_server) EACH(SSL_key_update) EACH(SSL_new) EACH(SSL_pending) EACH(SSL_read_ex) \
    EACH(SSL_set_accept_state) EACH(SSL_set_bio) EACH(SSL_set_cipher_list) \
    EACH(SSL_set_ciphersuites) EACH(SSL_set_connect_state) EACH(SSL_set_ex_data) \
    EACH(SSL_set_psk_client_callback) EACH(SSL_set_psk_server_callback) EACH(SSL_session_reused) \
    EACH(SSL_set_verify) EACH(SSL_shutdown) EACH(SSL_use_cert_and_key) EACH(SSL_write_ex) \
    EACH(TLS_method) EACH(X509_add_ext) EACH(X509_check_private_key) EACH(X509_CRL_free) \
    EACH(X509_CRL_get_ext_by_NID) EACH(X509_CRL_get_ext_d2i) EACH(X509_EXTENSION_free) \
    EACH(X509_free) EACH(X509_get_issuer_name) EACH(X509_get_serialNumber) \
    EACH(X509_get_subject_name) EACH(X509_get0_notAfter) EACH(X509_get0_serialNumber) \
    EACH(X509_getm_notAfter) EACH(X509_getm_notBefore) EACH(X509_gmtime_adj) \
    EACH(X509_NAME_add_entry_by_txt) EACH(X509_NAME_entry_count) EACH(X509_NAME_ENTRY_get_data) \
    EACH(X509_NAME_ENTRY_get_object) EACH(X509_NAME_get_entry) EACH(X509_new) \
    EACH(X509_self_signed) EACH(X509_set_issuer_name) EACH(X509_set_pubkey) EACH(X509_set_version) \
    EACH(X509_sign) EACH(X509_STORE_add_cert) EACH(X509_STORE_add_crl) \
    EACH(X509_STORE_CTX_get_current_cert) EACH(X509_STORE_CTX_get_error) \
    EACH(X509_STORE_CTX_get_ex_data) EACH(X509_STORE_CTX_get0_cert) EACH(X509_STORE_free) \
    EACH(X509_STORE_new) EACH(X509_STORE_set_flags) EACH(X509_verify_cert_error_string) \
    EACH(X509_VERIFY_PARAM_set_flags) EACH(X509V3_EXT_nconf_nid)
// clang-format on

namespace quoin::tls {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare.
#define QUOIN_DECLARE(name) inline decltype(&::name) name = nullptr;
QUOIN_OPENSSL_FUNCTIONS(QUOIN_DECLARE)
#undef QUOIN_DECLARE

/// Must succeed before any of those is called. Any thread may call it, any number of times.
Outcome<void> load_openssl();

/// OpenSSL's words for this thread's first error. It forgets them all.
std::string take_openssl_error();

template <auto& release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

template <typename T, auto& release>
using Owned = std::unique_ptr<T, Releaser<release>>;

using OwnedCertificate = Owned<X509, X509_free>;
using OwnedKey = Owned<EVP_PKEY, EVP_PKEY_free>;

}  // namespace quoin::tls
