// A key repository in memory: this end's keys, and the certificates that it trusts.
// It never changes, so any number of sessions and threads may share it.
#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "trust/key_source.hpp"

struct ssl_st;

namespace quoin::tls {

/// Which of a repository's own certificates to show.
struct Label {
    std::string text;
    /// Nobody chose it. If no certificate has it, a repository's only one will do.
    bool is_default = false;
};

class Keyring {
public:
    /// It blocks. With a blank repository there are no keys, and only the trust store is read.
    static Outcome<std::shared_ptr<const Keyring>> load(const trust::KeySource& source);
    ~Keyring();

    /// False if it has only certificates to trust.
    [[nodiscard]] bool has_own_certificate() const;

    /// Whether a server could answer with this label.
    [[nodiscard]] Outcome<void> check(const Label& label) const;

    /// For a Session: gives the connection its certificate, and what to verify the peer's by.
    /// A client needs no certificate, unless a label was chosen.
    [[nodiscard]] Outcome<void> equip(ssl_st* connection, const Label& label) const;

private:
    struct Contents;

    Keyring();

    std::unique_ptr<Contents> contents_;
};

}  // namespace quoin::tls
