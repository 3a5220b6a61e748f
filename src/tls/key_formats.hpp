// Decodes PEM, DER and PKCS#12. A file is known by its content, whatever its suffix.
#pragma once

#include <string>
#include <vector>

#include "tls/key_files.hpp"
#include "tls/openssl.hpp"

namespace quoin::tls {

template <typename Pointer>
struct Item {
    Pointer object;
    std::filesystem::path path;
    /// What the file calls it, if anything.
    std::string friendly_name;
};

struct KeyMaterial {
    std::vector<Item<OwnedKey>> keys;
    std::vector<Item<OwnedCertificate>> certificates;
    std::vector<Owned<X509_CRL, X509_CRL_free>> revocation_lists;
};

/// Adds all that the file holds. The error does not name the file.
Result<void> decode(const KeyFile& file, const std::string& password, KeyMaterial& material);

}  // namespace quoin::tls
