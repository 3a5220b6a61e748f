#include "tls/session.hpp"

#include <algorithm>
#include <new>
#include <optional>

#include "tls/certificates.hpp"
#include "tls/failures.hpp"

namespace quoin::tls {
namespace {

/// What OpenSSL's callbacks work on.
struct Exchange {
    /// These two are the caller's, for the length of one call.
    ByteView* input = nullptr;
    Bytes* output = nullptr;

    bool has_terms = false;
    std::optional<SharedKey> shared_key;
    std::string requested_name;
    /// Two bytes for each cipher in the client's hello.
    Bytes offered_ciphers;
    /// A better explanation than OpenSSL's error will be.
    std::optional<Refusal> fault;
};

Exchange& exchange_of(const SSL* connection) {
    return *static_cast<Exchange*>(SSL_get_app_data(connection));
}

/// An exception must not pass through OpenSSL, to which 0 means failure.
int guarded(auto callback) {
    try {
        return callback();
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

int read_input(BIO* pipe, char* place, std::size_t room, std::size_t* size) {
    ByteView& input = *static_cast<Exchange*>(BIO_get_data(pipe))->input;
    *size = text_of(input).copy(place, room);
    input = input.subspan(*size);
    BIO_clear_retry_flags(pipe);
    if (*size == 0) {
        BIO_set_retry_read(pipe);
    }
    return *size == 0 ? 0 : 1;
}

int write_output(BIO* pipe, const char* data, std::size_t size, std::size_t* written) {
    return guarded([&] {
        Bytes& output = *static_cast<Exchange*>(BIO_get_data(pipe))->output;
        const ByteView bytes = bytes_of({data, size});
        output.insert(output.end(), bytes.begin(), bytes.end());
        *written = size;
        return 1;
    });
}

long control_pipe(BIO* /*pipe*/, int command, long /*number*/, void* /*argument*/) {
    return command == BIO_CTRL_FLUSH ? 1 : 0;
}

int on_client_hello(SSL* connection, int* /*alert*/, void* /*argument*/) {
    return guarded([&] {
        Exchange& exchange = exchange_of(connection);
        if (exchange.has_terms) {
            return SSL_CLIENT_HELLO_SUCCESS;
        }
        const unsigned char* data = nullptr;
        std::size_t size = SSL_client_hello_get0_ciphers(connection, &data);
        const ByteView ciphers = std::as_bytes(std::span{data, size});
        exchange.offered_ciphers.assign(ciphers.begin(), ciphers.end());
        // The lengths and the type that come before the one name, which OpenSSL checks later.
        constexpr std::size_t prefix = 5;
        if (SSL_client_hello_get0_ext(connection, TLSEXT_TYPE_server_name, &data, &size) == 1 &&
            size > prefix) {
            exchange.requested_name.assign(data + prefix, data + size);
        }
        return SSL_CLIENT_HELLO_RETRY;
    });
}

/// An issuer without a revocation list in the repository has revoked nothing. And OpenSSL looks up
/// a root in its own list, which need not cover it.
bool needs_no_list(const X509_STORE_CTX* verification) {
    const int error = X509_STORE_CTX_get_error(verification);
    return error == X509_V_ERR_UNABLE_TO_GET_CRL ||
           (error == X509_V_ERR_DIFFERENT_CRL_SCOPE &&
            X509_self_signed(X509_STORE_CTX_get_current_cert(verification), 0) == 1);
}

int on_verification(int is_sound, X509_STORE_CTX* verification) {
    if (is_sound == 1 || needs_no_list(verification)) {
        return 1;
    }
    return guarded([&] {
        const void* const connection =
            X509_STORE_CTX_get_ex_data(verification, SSL_get_ex_data_X509_STORE_CTX_idx());
        exchange_of(static_cast<const SSL*>(connection)).fault = explain_verification(verification);
        return 0;
    });
}

/// OpenSSL would decline and carry on, leaving the peer with keys that it wanted to be rid of.
void on_event(const SSL* connection, int event, int alert) {
    if (event == SSL_CB_WRITE_ALERT && (alert & 0xFF) == SSL_AD_NO_RENEGOTIATION) {
        guarded([&] {
            exchange_of(connection).fault = {
                Reason::connection_broken,
                "the peer tried to renegotiate TLS 1.2, which is not supported: set its key reset "
                "count to 0, or use TLS 1.3"};
            return 0;
        });
    }
}

unsigned give_shared_key(SSL* connection, const char* /*identity*/, unsigned char* place,
                         unsigned room) {
    const SharedKey key = exchange_of(connection).shared_key.value_or(SharedKey{});
    return room < key.size() ? 0 : static_cast<unsigned>(std::ranges::copy(key, place).out - place);
}

unsigned offer_shared_key(SSL* connection, const char* hint, char* identity, unsigned identity_room,
                          unsigned char* place, unsigned room) {
    identity[std::string_view{"quoin"}.copy(identity, identity_room - 1)] = '\0';
    return give_shared_key(connection, hint, place, room);
}

/// What all sessions share. It holds no keys, and lasts as long as the process.
struct Shared {
    SSL_CTX* context = SSL_CTX_new(TLS_method());
    BIO_METHOD* pipe = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "quoin");

    Shared() {
        if (context == nullptr || pipe == nullptr) {
            throw std::bad_alloc{};
        }
        BIO_meth_set_read_ex(pipe, read_input);
        BIO_meth_set_write_ex(pipe, write_output);
        BIO_meth_set_ctrl(pipe, control_pipe);
        // No session is resumed, so each peer is verified by the repository as it now is.
        SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
        SSL_CTX_set_num_tickets(context, 0);
        SSL_CTX_set_options(context, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION |
                                         SSL_OP_NO_COMPRESSION | SSL_OP_CIPHER_SERVER_PREFERENCE);
        SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
        SSL_CTX_set_security_level(context, std::max(SSL_CTX_get_security_level(context), 2));
        // A server asks every client for a certificate. The channel says whether one is needed.
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, on_verification);
        SSL_CTX_set_client_hello_cb(context, on_client_hello, nullptr);
        SSL_CTX_set_info_callback(context, on_event);
    }
};

bool is_offered(const trust::Cipher& cipher, ByteView offered) {
    for (; offered.size() >= 2; offered = offered.subspan(2)) {
        if ((std::to_integer<int>(offered[0]) << 8 | std::to_integer<int>(offered[1])) ==
            cipher.number) {
            return true;
        }
    }
    return false;
}

bool allow_only(SSL* connection, const trust::Ciphers& ciphers) {
    std::string tls12;
    std::string tls13;
    for (const trust::Cipher& cipher : ciphers) {
        std::string& list = cipher.is_tls13() ? tls13 : tls12;
        list.append(list.empty() ? "" : ":").append(cipher.openssl_name);
    }
    const int lowest = tls12.empty() ? TLS1_3_VERSION : TLS1_2_VERSION;
    const int highest = tls13.empty() ? TLS1_2_VERSION : TLS1_3_VERSION;
    return SSL_set_min_proto_version(connection, lowest) == 1 &&
           SSL_set_max_proto_version(connection, highest) == 1 &&
           SSL_set_ciphersuites(connection, tls13.c_str()) == 1 &&
           (tls12.empty() || SSL_set_cipher_list(connection, tls12.c_str()) == 1);
}

}  // namespace

struct Session::State : Exchange {
    Role role{};
    Owned<SSL, SSL_free> connection;
    std::string own_label;

    Outcome<void> open() {
        return load_openssl().map([&] {
            static const Shared shared;
            connection.reset(SSL_new(shared.context));
            BIO* const pipe = connection ? BIO_new(shared.pipe) : nullptr;
            if (pipe == nullptr) {
                throw std::bad_alloc{};
            }
            BIO_set_data(pipe, static_cast<Exchange*>(this));
            BIO_set_init(pipe, 1);
            SSL_set_bio(connection.get(), pipe, pipe);
            SSL_set_app_data(connection.get(), static_cast<Exchange*>(this));
            (role == Role::server ? SSL_set_accept_state : SSL_set_connect_state)(connection.get());
        });
    }

    /// Makes one of OpenSSL's calls, and returns what SSL_get_error says of it.
    int run(ByteView& from, Bytes& to, auto call) {
        input = &from;
        output = &to;
        ERR_clear_error();
        const int result = call(connection.get());
        return result == 1 ? SSL_ERROR_NONE : SSL_get_error(connection.get(), result);
    }

    [[nodiscard]] tl::unexpected<Refusal> failure(Reason reason) const {
        return tl::unexpected{fault.value_or(explain_failure(connection.get(), reason))};
    }
};

Session::Session(Role role) : state_(std::make_unique<State>()) {
    state_->role = role;
}

Session::~Session() = default;
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;

Outcome<Session::Progress> Session::shake_hands(ByteView& input, Bytes& output) {
    if (!state_->connection) {
        if (const Outcome<void> opened = state_->open(); !opened) {
            return failure_of(opened);
        }
    }
    if (state_->role == Role::client && !state_->has_terms) {
        return Progress::needs_terms;
    }
    switch (state_->run(input, output, SSL_do_handshake)) {
        case SSL_ERROR_NONE:
            // OpenSSL counts the use of a shared key as a resumption.
            if (state_->shared_key && SSL_session_reused(state_->connection.get()) != 1) {
                return refuse(Reason::ssl_initialization_error, "the peer has not used the key");
            }
            return Progress::complete;
        case SSL_ERROR_WANT_READ:
            return Progress::needs_input;
        case SSL_ERROR_WANT_CLIENT_HELLO_CB:
            return Progress::needs_terms;
        default:
            return state_->failure(Reason::ssl_initialization_error);
    }
}

const std::string& Session::requested_name() const {
    return state_->requested_name;
}

Outcome<void> Session::set_terms(const Keyring& keyring, const Terms& terms) {
    SSL* const connection = state_->connection.get();
    ERR_clear_error();
    const Bytes offered = std::exchange(state_->offered_ciphers, {});
    const bool can_insist =
        state_->role == Role::client ||
        std::ranges::any_of(terms.ciphers, [&](auto each) { return is_offered(each, offered); });
    std::string name = terms.server_name;
    if (!allow_only(connection, can_insist ? terms.ciphers : trust::all_ciphers()) ||
        (!name.empty() && SSL_set_tlsext_host_name(connection, name.data()) != 1)) {
        return state_->failure(Reason::ssl_initialization_error);
    }
    if (!terms.asks_for_certificate) {
        SSL_set_verify(connection, SSL_VERIFY_NONE, nullptr);
    }
    if (terms.is_strict) {
        X509_VERIFY_PARAM_set_flags(SSL_get0_param(connection), X509_V_FLAG_X509_STRICT);
    }
    return keyring.equip(connection, terms.label).map([&] {
        state_->own_label = terms.label.text;
        state_->has_terms = true;
    });
}

Outcome<void> Session::set_shared_key(const SharedKey& key) {
    return state_->open().and_then([&]() -> Outcome<void> {
        SSL* const connection = state_->connection.get();
        state_->shared_key = key;
        state_->has_terms = true;
        if (state_->role == Role::client) {
            SSL_set_psk_client_callback(connection, offer_shared_key);
        } else {
            SSL_set_psk_server_callback(connection, give_shared_key);
            SSL_set_verify(connection, SSL_VERIFY_NONE, nullptr);
        }
        // A key from those callbacks goes with SHA-256.
        if (SSL_set_min_proto_version(connection, TLS1_3_VERSION) != 1 ||
            SSL_set_ciphersuites(connection, "TLS_AES_128_GCM_SHA256") != 1) {
            return state_->failure(Reason::ssl_initialization_error);
        }
        return {};
    });
}

trust::Handshake Session::handshake() const {
    const SSL* const connection = state_->connection.get();
    const trust::Ciphers ciphers = trust::all_ciphers();
    // The terms allow no cipher but these.
    const trust::Cipher& cipher =
        *std::ranges::find(ciphers, SSL_CIPHER_get_protocol_id(SSL_get_current_cipher(connection)),
                           &trust::Cipher::number);
    const X509* const peer = SSL_get0_peer_certificate(connection);
    return {.protocol = cipher.is_tls13() ? "TLS 1.3" : "TLS 1.2",
            .cipher = cipher.name,
            .peer = peer == nullptr ? std::nullopt : std::optional{describe(peer)},
            .own_label = state_->own_label};
}

Outcome<std::size_t> Session::decrypt(ByteView& input, MutableByteView plain, Bytes& output) {
    if (input.empty() && SSL_pending(state_->connection.get()) == 0) {
        return 0;
    }
    std::size_t size = 0;
    const int status = state_->run(input, output, [&](SSL* connection) {
        return SSL_read_ex(connection, plain.data(), plain.size(), &size);
    });
    if (status == SSL_ERROR_ZERO_RETURN) {
        return refuse(Reason::connection_broken);
    }
    if (state_->fault || (status != SSL_ERROR_NONE && status != SSL_ERROR_WANT_READ)) {
        return state_->failure(Reason::connection_broken);
    }
    return size;
}

Outcome<void> Session::encrypt(ByteView plain, Bytes& output) {
    ByteView nothing;
    std::size_t size = 0;
    const int status = state_->run(nothing, output, [&](SSL* connection) {
        return SSL_write_ex(connection, plain.data(), plain.size(), &size);
    });
    return status == SSL_ERROR_NONE ? Outcome<void>{} : state_->failure(Reason::connection_broken);
}

Outcome<void> Session::renew_keys() {
    ERR_clear_error();
    if (SSL_key_update(state_->connection.get(), SSL_KEY_UPDATE_REQUESTED) != 1) {
        return state_->failure(Reason::ssl_key_reset_error);
    }
    return {};
}

void Session::close(Bytes& output) {
    ByteView nothing;
    state_->run(nothing, output, SSL_shutdown);
    ERR_clear_error();
}

ByteView handshake_failure_alert() {
    using namespace std::string_view_literals;
    return bytes_of("\x15\x03\x03\x00\x02\x02\x28"sv);
}

}  // namespace quoin::tls
