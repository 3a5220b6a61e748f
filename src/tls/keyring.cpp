#include "tls/keyring.hpp"

#include <algorithm>

#include "base/letters.hpp"
#include "tls/certificates.hpp"
#include "tls/key_formats.hpp"

namespace quoin::tls {
namespace {

/// Java refuses a handshake message of more than 32 KiB. A client that is given no names shows
/// whichever certificate it has.
constexpr std::size_t most_issuers_named = 100;

/// A private key with its certificate.
struct Identity {
    EVP_PKEY* key;
    X509* certificate;
    /// The most telling first.
    std::vector<std::string> labels;
};

Result<void> read_into(KeyMaterial& material, const std::string& repository,
                       const std::string& password) {
    if (repository.empty()) {
        return {};
    }
    const auto files = read_key_files(repository);
    if (!files) {
        return failure_of(files);
    }
    for (const KeyFile& file : *files) {
        if (const Result<void> decoded = decode(file, password, material); !decoded) {
            return fail("cannot use " + file.path.native() + ": " + decoded.error().message);
        }
    }
    return {};
}

/// The one that lasts longest, since a renewed certificate is often put beside the old one.
const Item<OwnedCertificate>* certificate_for(const EVP_PKEY* key, const KeyMaterial& material) {
    const Item<OwnedCertificate>* best = nullptr;
    for (const Item<OwnedCertificate>& each : material.certificates) {
        if (X509_check_private_key(each.object.get(), key) == 1 &&
            (best == nullptr || ASN1_TIME_compare(X509_get0_notAfter(each.object.get()),
                                                  X509_get0_notAfter(best->object.get())) > 0)) {
            best = &each;
        }
    }
    ERR_clear_error();
    return best;
}

std::vector<std::string> labels_of(const Item<OwnedKey>& key,
                                   const Item<OwnedCertificate>& certificate) {
    return {key.friendly_name, certificate.friendly_name, key.path.stem(),
            key.path.parent_path().filename(), subject_of(certificate.object.get())};
}

Result<std::vector<Identity>> identities_in(const KeyMaterial& material) {
    std::vector<Identity> identities;
    for (const Item<OwnedKey>& key : material.keys) {
        if (const auto* const certificate = certificate_for(key.object.get(), material)) {
            identities.push_back(
                {key.object.get(), certificate->object.get(), labels_of(key, *certificate)});
        }
    }
    if (identities.empty() && !material.keys.empty()) {
        return fail("the private key in " + material.keys.front().path.native() +
                    " belongs to none of the repository's certificates");
    }
    return identities;
}

/// The same key may have been saved in several files.
bool is_only_one(const std::vector<const Identity*>& identities) {
    return !identities.empty() && std::ranges::all_of(identities, [&](const Identity* each) {
        return each->certificate == identities.front()->certificate;
    });
}

}  // namespace

struct Keyring::Contents {
    std::string repository;
    KeyMaterial material;
    std::vector<Identity> identities;
    Owned<X509_STORE, X509_STORE_free> store;

    /// Null unless the label picks out one identity.
    [[nodiscard]] const Identity* find(const Label& label) const {
        const std::string wanted = upper_case(label.text);
        const std::size_t kinds = identities.empty() ? 0 : identities.front().labels.size();
        for (std::size_t kind = 0; kind < kinds && !wanted.empty(); ++kind) {
            if (const Identity* const found = only_one([&](const Identity& each) {
                    return upper_case(each.labels[kind]) == wanted;
                })) {
                return found;
            }
        }
        return only_one([&](const Identity&) { return label.is_default; });
    }

    [[nodiscard]] const Identity* only_one(auto is_wanted) const {
        std::vector<const Identity*> found;
        for (const Identity& each : identities) {
            if (is_wanted(each)) {
                found.push_back(&each);
            }
        }
        return is_only_one(found) ? found.front() : nullptr;
    }

    [[nodiscard]] tl::unexpected<Refusal> lacks(const Label& label) const {
        if (identities.empty()) {
            return refuse(Reason::ssl_initialization_error,
                          "the key repository '" + repository + "' has no private key");
        }
        std::string labels;
        for (const Identity& identity : identities) {
            const auto own = std::ranges::find_if(identity.labels, [&](const std::string& text) {
                return find({text}) == &identity;
            });
            labels += own == identity.labels.end() ? "" : " '" + *own + "'";
        }
        return refuse(Reason::ssl_initialization_error,
                      "the label '" + label.text + "' picks out no certificate with a private " +
                          "key in " + repository + ", whose labels are:" + labels);
    }

    /// OpenSSL ends a chain only at a self-signed certificate, so the others merely fill gaps.
    Result<void> fill_store() {
        store.reset(X509_STORE_new());
        bool is_filled = store != nullptr;
        for (const auto& certificate : material.certificates) {
            is_filled =
                is_filled && X509_STORE_add_cert(store.get(), certificate.object.get()) == 1;
        }
        for (const auto& list : material.revocation_lists) {
            is_filled = is_filled && X509_STORE_add_crl(store.get(), list.get()) == 1 &&
                        X509_STORE_set_flags(
                            store.get(), X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL) == 1;
        }
        if (!is_filled) {
            return fail("cannot keep the certificates: " + take_openssl_error());
        }
        return {};
    }
};

Keyring::Keyring() : contents_(std::make_unique<Contents>()) {}

Keyring::~Keyring() = default;

Outcome<std::shared_ptr<const Keyring>> Keyring::load(const trust::KeySource& source) {
    if (const Outcome<void> loaded = load_openssl(); !loaded) {
        return failure_of(loaded);
    }
    std::shared_ptr<Keyring> keyring{new Keyring};
    Contents& contents = *keyring->contents_;
    contents.repository = source.repository;
    const Result<void> filled =
        read_into(contents.material, source.repository, source.password)
            .and_then([&] { return identities_in(contents.material); })
            .and_then([&](std::vector<Identity> identities) {
                contents.identities = std::move(identities);
                return read_into(contents.material, source.trust_store, source.password);
            })
            .and_then([&] { return contents.fill_store(); });
    if (!filled) {
        return refuse(Reason::key_repository_error, filled.error().message);
    }
    return keyring;
}

bool Keyring::has_own_certificate() const {
    return !contents_->identities.empty();
}

Outcome<void> Keyring::check(const Label& label) const {
    return contents_->find(label) != nullptr ? Outcome<void>{} : contents_->lacks(label);
}

Outcome<void> Keyring::equip(SSL* connection, const Label& label) const {
    const bool is_server = SSL_is_server(connection) == 1;
    const Identity* const own = contents_->find(label);
    if (own == nullptr && (is_server || !label.is_default)) {
        return contents_->lacks(label);
    }
    if (own != nullptr &&
        SSL_use_cert_and_key(connection, own->certificate, own->key, nullptr, 1) != 1) {
        return refuse(Reason::ssl_initialization_error, "cannot use the certificate of " +
                                                            subject_of(own->certificate) + ": " +
                                                            take_openssl_error());
    }
    SSL_set1_chain_cert_store(connection, contents_->store.get());
    SSL_set1_verify_cert_store(connection, contents_->store.get());
    const auto& certificates = contents_->material.certificates;
    if (is_server && certificates.size() <= most_issuers_named) {
        for (const auto& certificate : certificates) {
            SSL_add_client_CA(connection, certificate.object.get());
        }
    }
    return {};
}

}  // namespace quoin::tls
