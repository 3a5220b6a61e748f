#include "rest/tokens.hpp"

#include <utility>

#include <sodium.h>

#include "base/bytes.hpp"
#include "base/invariant.hpp"

namespace quoin::rest {

std::string Tokens::issue(Holder holder) {
    invariant(sodium_init() >= 0, "libsodium starts");
    std::array<std::byte, 32> secret{};
    randombytes_buf(secret.data(), secret.size());
    std::string token = to_hex(secret);
    make_room_for(holder);
    holders_.emplace(digest_of(token), std::move(holder));
    return token;
}

std::optional<Tokens::Holder> Tokens::find(std::string_view token, SteadyTime now) const {
    const auto found = holders_.find(digest_of(token));
    return found != holders_.end() && now - found->second.since < lifetime
               ? std::optional{found->second}
               : std::nullopt;
}

void Tokens::revoke(std::string_view token) {
    holders_.erase(digest_of(token));
}

Tokens::Digest Tokens::digest_of(std::string_view token) {
    Digest digest{};
    crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(token.data()),
                       token.size());
    return digest;
}

void Tokens::make_room_for(const Holder& newcomer) {
    std::erase_if(holders_, [&](const auto& entry) {
        return newcomer.since - entry.second.since >= lifetime;
    });
    std::multimap<SteadyTime, Digest> own;
    for (const auto& [digest, holder] : holders_) {
        if (holder.user == newcomer.user) {
            own.emplace(holder.since, digest);
        }
    }
    if (own.size() >= most_for_a_user) {
        holders_.erase(own.begin()->second);
    }
}

}  // namespace quoin::rest
