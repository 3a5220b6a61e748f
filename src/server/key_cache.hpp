// The queue manager's key repository, read when it is first needed and kept until its settings
// change or it is reloaded. Both calls block, and belong on the lane for handshakes.
#pragma once

#include <memory>
#include <span>

#include "tls/keyring.hpp"

namespace quoin::server {

class KeyCache {
public:
    /// A failure is not kept, so mending the files is enough.
    Outcome<std::shared_ptr<const tls::Keyring>> get(const trust::KeySource& source) {
        if (keyring_ && source == source_) {
            return keyring_;
        }
        return tls::Keyring::load(source).map(
            [&](const auto& loaded) { return keep(source, loaded); });
    }

    /// Keeps what it had unless the files now have a certificate for each label.
    Outcome<void> reload(const trust::KeySource& source, std::span<const tls::Label> labels) {
        return tls::Keyring::load(source).and_then([&](const auto& loaded) -> Outcome<void> {
            for (const tls::Label& label : labels) {
                if (Outcome<void> checked = loaded->check(label); !checked) {
                    return checked;
                }
            }
            keep(source, loaded);
            return {};
        });
    }

    void forget() { keyring_.reset(); }

private:
    std::shared_ptr<const tls::Keyring> keep(const trust::KeySource& source,
                                             std::shared_ptr<const tls::Keyring> keyring) {
        source_ = source;
        keyring_ = std::move(keyring);
        return keyring_;
    }

    trust::KeySource source_;
    std::shared_ptr<const tls::Keyring> keyring_;
};

}  // namespace quoin::server
