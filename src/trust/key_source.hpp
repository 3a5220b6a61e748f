// Where one end of a connection finds its keys, and the certificates that it trusts.
#pragma once

#include <string>

namespace quoin::trust {

struct KeySource {
    /// A file, a file's name without its suffix, or a folder. docs/tls.md has the rules.
    std::string repository;
    std::string password;
    /// A PEM file of further certificates to trust.
    std::string trust_store;

    friend bool operator==(const KeySource&, const KeySource&) = default;
};

}  // namespace quoin::trust
