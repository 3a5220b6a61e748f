// The queue manager's key repository, read when it is first needed and kept until its settings
// change or it is reloaded. The calls block, and belong on the lane for handshakes.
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

    /// The same, but if there is no key at all and `stand_in` is not empty, the self-signed
    /// certificate in that file, which is made if it is missing.
    Outcome<std::shared_ptr<const tls::Keyring>> get(const trust::KeySource& source,
                                                     const std::string& stand_in);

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

    [[nodiscard]] bool is_empty() const { return keyring_ == nullptr; }
    void forget() { keyring_.reset(); }

private:
    Outcome<std::shared_ptr<const tls::Keyring>> get_stand_in(const std::string& path);

    std::shared_ptr<const tls::Keyring> keep(const trust::KeySource& source,
                                             std::shared_ptr<const tls::Keyring> keyring) {
        source_ = source;
        keyring_ = std::move(keyring);
        return keyring_;
    }

    trust::KeySource source_;
    std::shared_ptr<const tls::Keyring> keyring_;
    std::shared_ptr<const tls::Keyring> stand_in_;
};

}  // namespace quoin::server
