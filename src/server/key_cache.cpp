#include "server/key_cache.hpp"

#include "server/files.hpp"
#include "tls/key_files.hpp"
#include "tls/self_signed.hpp"

namespace quoin::server {

Outcome<std::shared_ptr<const tls::Keyring>> KeyCache::get_stand_in(const std::string& path) {
    if (stand_in_) {
        return stand_in_;
    }
    const auto save = [&](const std::string& text) {
        return replace_file(path, text).map_error([](const Error& error) {
            return Refusal{Reason::key_repository_error, error.message};
        });
    };
    return (may_exist(path) ? Outcome<void>{} : tls::make_self_signed().and_then(save))
        .and_then([&] { return tls::Keyring::load({.repository = path}); })
        .map([&](const auto& loaded) { return stand_in_ = loaded; });
}

Outcome<std::shared_ptr<const tls::Keyring>> KeyCache::get(const trust::KeySource& source,
                                                           const std::string& stand_in) {
    auto keyring = get(source);
    // Keys that are there and cannot be used are a fault to report, and not to hide.
    const bool has_keys =
        keyring ? (*keyring)->has_own_certificate() : tls::has_files(source.repository);
    return has_keys || stand_in.empty() ? keyring : get_stand_in(stand_in);
}

}  // namespace quoin::server
