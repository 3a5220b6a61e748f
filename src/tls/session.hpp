// One end of a TLS connection, client or server. It does no I/O: each call takes what it needs from
// the front of `input`, and appends to `output` what must be sent, even if it fails.
//
// One thread uses it at a time. The handshake's calls are slow, and the first may load OpenSSL.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "tls/keyring.hpp"
#include "trust/cipher_spec.hpp"
#include "trust/handshake.hpp"

namespace quoin::tls {

/// The most that one record holds. Smaller writes cost as much each.
inline constexpr std::size_t record_size = 16 * 1024;

/// The first byte that a client sends. No segment of MQ's, and no HTTP request, starts with it.
inline constexpr std::byte handshake_record{0x16};

enum class Role : std::uint8_t { client, server };

/// A secret by which two ends know each other, with no certificate.
using SharedKey = std::array<unsigned char, 32>;

/// What this end brings to a handshake.
struct Terms {
    Label label;
    /// A client offers just these. A server prefers them, and takes any other rather than fail,
    /// because a refusal can be explained to the client only once the handshake is over.
    trust::Ciphers ciphers = trust::all_ciphers();
    /// What a client asks for, if anything.
    std::string server_name;
    /// Whether to check the peer's certificates by the letter of RFC 5280.
    bool is_strict = false;
    /// For a server. A browser that is asked for one troubles its user.
    bool asks_for_certificate = true;
};

class Session {
public:
    enum class Progress : std::uint8_t { needs_input, needs_terms, complete };

    explicit Session(Role role);
    ~Session();

    Session(Session&&) noexcept;
    Session& operator=(Session&&) noexcept;

    /// A client needs its terms at once, and a server when it has read the client's hello.
    Outcome<Progress> shake_hands(ByteView& input, Bytes& output);

    /// The server name in that hello, if any.
    [[nodiscard]] const std::string& requested_name() const;

    Outcome<void> set_terms(const Keyring& keyring, const Terms& terms);

    /// Takes the place of terms, before the handshake. That is of TLS 1.3, with forward secrecy,
    /// and completes only with a peer that has the same key.
    Outcome<void> set_shared_key(const SharedKey& key);

    // The rest require a complete handshake.

    /// Not for a session with a shared key.
    [[nodiscard]] trust::Handshake handshake() const;

    /// How much of `plain`, which must not be empty, it has filled. With 0 it needs more input.
    /// The explanation is empty if the peer has closed the connection in good order.
    Outcome<std::size_t> decrypt(ByteView& input, MutableByteView plain, Bytes& output);

    Outcome<void> encrypt(ByteView plain, Bytes& output);

    /// Has both ends change their keys with what they next send. Only TLS 1.3 can.
    Outcome<void> renew_keys();

    /// Tells the peer that nothing follows.
    void close(Bytes& output);

private:
    struct State;

    std::unique_ptr<State> state_;
};

/// The alert for a client whose handshake cannot go on, for a cause that is the server's own.
ByteView handshake_failure_alert();

}  // namespace quoin::tls
