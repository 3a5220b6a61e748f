// What the queue manager's attributes mean for TLS, and what its encrypted sockets share.
// The server owns it, and its arguments outlive it. Engine thread only.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/diagnostics.hpp"
#include "objects/definition.hpp"
#include "server/encrypted_stream.hpp"
#include "server/handshaker.hpp"

namespace quoin::mover {
struct Dialing;
}

namespace quoin::server {

class TlsService {
public:
    TlsService(const engine::QueueManager& queue_manager, Runtime& runtime,
               std::filesystem::path folder)
        : queue_manager_(queue_manager), folder_(std::move(folder)), handshakes_{runtime} {}

    /// For a client that has asked for this server name, which may stand for a channel.
    [[nodiscard]] HandshakePlan plan_for(std::string_view requested_name) const;

    /// For a message channel that calls its partner.
    [[nodiscard]] Result<HandshakePlan> plan_to_call(const mover::Dialing& dialing) const;

    /// For the HTTP port, which shows the queue manager's certificate and asks for none.
    [[nodiscard]] HandshakePlan plan_for_web(bool may_sign_itself) const;

    /// Reads the key repository again. If that fails, the keys that were in use still are.
    void refresh(Callback<Outcome<void>> done);

    /// So that a fault is known before a client meets it. `log` outlives the runtime.
    void warn_of_unusable_keys(Diagnostics& log);

    Handshaker::Shared& handshakes() { return handshakes_; }
    EncryptedStream::Buffers& buffers() { return buffers_; }

private:
    void load_into(std::shared_ptr<KeyCache> cache, Callback<Outcome<void>> done);
    [[nodiscard]] trust::KeySource key_source() const;
    /// The queue manager's stands in for a channel's that is blank.
    [[nodiscard]] tls::Label label_for(std::string_view own) const;
    [[nodiscard]] bool is_strict() const;

    const engine::QueueManager& queue_manager_;
    std::filesystem::path folder_;
    Handshaker::Shared handshakes_;
    EncryptedStream::Buffers buffers_;
};

}  // namespace quoin::server
