#include "tls/key_formats.hpp"

#include <algorithm>
#include <span>
#include <sstream>

#include "base/text_decoder.hpp"
#include "base/trimming.hpp"

namespace quoin::tls {
namespace {

constexpr std::string_view begin_mark = "-----BEGIN ";
constexpr std::string_view end_mark = "-----END ";
/// What `openssl pkcs12` writes above each block that it exports.
constexpr std::string_view name_mark = "friendlyName:";

Owned<BIO, BIO_free> reader_of(std::string_view bytes) {
    return Owned<BIO, BIO_free>{BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size()))};
}

/// Without this, OpenSSL would ask at the terminal.
int give_password(char* place, int room, int /*is_writing*/, void* password) {
    const auto& text = *static_cast<const std::string*>(password);
    return static_cast<int>(text.copy(place, static_cast<std::size_t>(room)));
}

/// Older tools protect PKCS#12 files with RC2, which OpenSSL 3 has only in its legacy provider.
/// That goes in a context of its own, so that nothing else in the process gains weak ciphers.
auto* with_legacy_ciphers_if_needed(auto decrypt) {
    if (auto* const decrypted = decrypt()) {
        return decrypted;
    }
    static OSSL_LIB_CTX* const legacy = [] {
        OSSL_LIB_CTX* const context = OSSL_LIB_CTX_new();
        if (context != nullptr) {
            OSSL_PROVIDER_load(context, "default");
            OSSL_PROVIDER_load(context, "legacy");
        }
        return context;
    }();
    OSSL_LIB_CTX* const usual = OSSL_LIB_CTX_set0_default(legacy);
    auto* const decrypted = decrypt();
    OSSL_LIB_CTX_set0_default(usual);
    return decrypted;
}

/// Empty unless OpenSSL would pass the list over, and so let in those whom it revokes.
std::string_view unenforceable_kind_of(const X509_CRL* list) {
    if (X509_CRL_get_ext_by_NID(list, NID_delta_crl, -1) >= 0) {
        return "a delta revocation list";
    }
    const Owned<ISSUING_DIST_POINT, ISSUING_DIST_POINT_free> scope{static_cast<ISSUING_DIST_POINT*>(
        X509_CRL_get_ext_d2i(list, NID_issuing_distribution_point, nullptr, nullptr))};
    if (scope && scope->indirectCRL > 0) {
        return "an indirect revocation list";
    }
    return scope && scope->onlysomereasons != nullptr ? "a revocation list for only some reasons"
                                                      : "";
}

class Decoder {
public:
    Decoder(const KeyFile& file, const std::string& password, KeyMaterial& material)
        : file_(file), password_(password), material_(material) {}

    Result<void> run() {
        TextDecoder decoder;
        std::string text = decoder.decode(file_.content);
        text += decoder.finish();
        const std::size_t earlier_lists = material_.revocation_lists.size();
        return (text.find(begin_mark) == std::string::npos ? read_binary() : read_pem(text))
            .and_then([&] { return check_lists_from(earlier_lists); });
    }

private:
    [[nodiscard]] Result<void> check_lists_from(std::size_t first) const {
        for (const auto& list : std::span{material_.revocation_lists}.subspan(first)) {
            if (const std::string_view kind = unenforceable_kind_of(list.get()); !kind.empty()) {
                return fail("it has " + std::string{kind} +
                            ", which cannot be enforced: put the issuer's full list in its place");
            }
        }
        return {};
    }

    /// Blocks are cut out here, because OpenSSL allows neither indentation nor a missing line end.
    Result<void> read_pem(std::string_view text) {
        // All of DER has this tag and no text does. What lies between blocks is passed over.
        if (text.find(char{V_ASN1_OBJECT}) != std::string_view::npos) {
            return fail("it mixes PEM with DER: give each a file of its own");
        }
        for (std::size_t start = text.find(begin_mark); start != std::string_view::npos;
             start = text.find(begin_mark)) {
            const std::size_t last_line = text.find(end_mark, start);
            const std::size_t end = last_line == std::string_view::npos
                                        ? last_line
                                        : text.find("-----", last_line + end_mark.size());
            if (end == std::string_view::npos) {
                return fail("it breaks off before an END line");
            }
            note_friendly_name(text.substr(0, start));
            if (const auto read = read_block(tidied(text.substr(start, end + 5 - start))); !read) {
                return read;
            }
            text.remove_prefix(end + 5);
        }
        return {};
    }

    static std::string tidied(std::string_view block) {
        std::string tidy;
        std::istringstream lines{std::string{block}};
        for (std::string line; std::getline(lines, line);) {
            tidy.append(trimmed(line)).push_back('\n');
        }
        return tidy;
    }

    void note_friendly_name(std::string_view preamble) {
        friendly_name_.clear();
        if (const std::size_t mark = preamble.rfind(name_mark); mark != std::string_view::npos) {
            preamble.remove_prefix(mark + name_mark.size());
            friendly_name_ = trimmed(preamble.substr(0, preamble.find('\n')));
        }
    }

    Result<void> read_block(std::string_view block) {
        std::string_view kind = block.substr(begin_mark.size());
        kind = kind.substr(0, kind.find('-'));
        const auto reader = reader_of(block);
        void* const password = const_cast<std::string*>(&password_);
        bool is_read = true;
        if (kind.ends_with("PRIVATE KEY")) {
            is_read = add(PEM_read_bio_PrivateKey(reader.get(), nullptr, give_password, password));
        } else if (kind.ends_with("CERTIFICATE")) {
            is_read = add(PEM_read_bio_X509_AUX(reader.get(), nullptr, give_password, password));
        } else if (kind.ends_with("CRL")) {
            is_read = add(PEM_read_bio_X509_CRL(reader.get(), nullptr, give_password, password));
        } else if (kind == "PKCS7") {
            return fail("it is a PKCS#7 bundle. Convert it: openssl pkcs7 -print_certs");
        }
        if (is_read) {
            return {};
        }
        if (block.find("ENCRYPTED") != std::string_view::npos) {
            return bad_password();
        }
        return fail("its " + std::string{kind} + " is damaged: " + take_openssl_error());
    }

    /// Files are joined with `cat`, and OpenSSL would read only the first.
    Result<void> read_binary() {
        constexpr std::string_view padding{" \t\r\n\0", 5};
        std::string_view rest = file_.content;
        Result<void> read = rest.empty() ? fail("it is empty") : read_object(rest);
        while (read && rest.find_first_not_of(padding) != std::string_view::npos) {
            rest.remove_prefix(rest.find_first_not_of(padding));
            read = read_object(rest);
        }
        return read;
    }

    /// Takes one from the start of `rest`.
    Result<void> read_object(std::string_view& rest) {
        const std::string_view start = rest;
        const auto take = [&](auto parse) {
            const auto reader = reader_of(start);
            auto* const object = parse(reader.get(), nullptr);
            rest = start.substr(start.size() - static_cast<std::size_t>(BIO_pending(reader.get())));
            return object;
        };
        friendly_name_.clear();
        if (const Owned<PKCS12, PKCS12_free> store{take(d2i_PKCS12_bio)}) {
            return read_pkcs12(store.get());
        }
        if (add(take(d2i_X509_bio)) || add(take(d2i_X509_CRL_bio)) ||
            add(take(d2i_PrivateKey_bio))) {
            return {};
        }
        return fail(start.size() == file_.content.size() ? "it is neither PEM, DER nor PKCS#12"
                                                         : "its end is damaged");
    }

    /// PKCS12_parse would give only the first key, and a repository may have one for each label.
    Result<void> read_pkcs12(PKCS12* store) {
        const char* password = password_.c_str();
        if (PKCS12_mac_present(store) == 1 && PKCS12_verify_mac(store, password, -1) != 1) {
            // Tools disagree on whether no password is the same as an empty one.
            password = nullptr;
            if (!password_.empty() || PKCS12_verify_mac(store, nullptr, 0) != 1) {
                return bad_password();
            }
        }
        STACK_OF(PKCS7)* const safes = PKCS12_unpack_authsafes(store);
        bool is_read = safes != nullptr;
        for (int index = 0; is_read && index < sk_PKCS7_num(safes); ++index) {
            is_read = read_safe(sk_PKCS7_value(safes, index), password);
        }
        sk_PKCS7_pop_free(safes, PKCS7_free);
        if (!is_read) {
            return fail("part of it cannot be decrypted, so it is damaged or has two passwords");
        }
        return {};
    }

    bool read_safe(PKCS7* safe, const char* password) {
        STACK_OF(PKCS12_SAFEBAG)* const bags =
            PKCS7_type_is_data(safe) ? PKCS12_unpack_p7data(safe)
                                     : with_legacy_ciphers_if_needed([&] {
                                           return PKCS12_unpack_p7encdata(safe, password, -1);
                                       });
        bool is_read = bags != nullptr;
        for (int index = 0; is_read && index < sk_PKCS12_SAFEBAG_num(bags); ++index) {
            is_read = read_bag(sk_PKCS12_SAFEBAG_value(bags, index), password);
        }
        sk_PKCS12_SAFEBAG_pop_free(bags, PKCS12_SAFEBAG_free);
        return is_read;
    }

    bool read_bag(PKCS12_SAFEBAG* bag, const char* password) {
        char* const name = PKCS12_get_friendlyname(bag);
        friendly_name_ = name == nullptr ? "" : name;
        OPENSSL_free(name);
        switch (PKCS12_SAFEBAG_get_nid(bag)) {
            case NID_keyBag:
                return add(EVP_PKCS82PKEY(PKCS12_SAFEBAG_get0_p8inf(bag)));
            case NID_pkcs8ShroudedKeyBag: {
                const Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> key{
                    with_legacy_ciphers_if_needed(
                        [&] { return PKCS12_decrypt_skey(bag, password, -1); })};
                return key && add(EVP_PKCS82PKEY(key.get()));
            }
            case NID_certBag:
                return add(PKCS12_SAFEBAG_get1_cert(bag));
            case NID_crlBag:
                return add(PKCS12_SAFEBAG_get1_crl(bag));
            default:
                return true;
        }
    }

    [[nodiscard]] tl::unexpected<Error> bad_password() const {
        return fail(password_.empty() ? "it is encrypted, and no password is set"
                                      : "the password is wrong");
    }

    // These take over what OpenSSL has read, and are false if it read nothing.

    bool add(EVP_PKEY* key) {
        if (key != nullptr) {
            material_.keys.push_back({OwnedKey{key}, file_.path, friendly_name_});
        }
        return key != nullptr;
    }

    bool add(X509* certificate) {
        if (certificate != nullptr) {
            material_.certificates.push_back(
                {OwnedCertificate{certificate}, file_.path, friendly_name_});
        }
        return certificate != nullptr;
    }

    bool add(X509_CRL* list) {
        if (list != nullptr) {
            material_.revocation_lists.emplace_back(list);
        }
        return list != nullptr;
    }

    const KeyFile& file_;
    const std::string& password_;
    KeyMaterial& material_;
    std::string friendly_name_;
};

}  // namespace

Result<void> decode(const KeyFile& file, const std::string& password, KeyMaterial& material) {
    ERR_clear_error();
    Result<void> decoded = Decoder{file, password, material}.run();
    ERR_clear_error();
    return decoded;
}

}  // namespace quoin::tls
