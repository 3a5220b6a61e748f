#include "login/recent_logins.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sodium.h>

#include "base/invariant.hpp"

namespace quoin::login {

RecentLogins::RecentLogins() {
    invariant(sodium_init() >= 0, "libsodium starts");
    randombytes_buf(key_.data(), key_.size());
}

void RecentLogins::remember(const Question& question, std::string_view basis, std::string user,
                            SteadyTime until) {
    if (entries_.size() >= capacity) {
        entries_.erase(std::ranges::min_element(
            entries_, {}, [](const auto& entry) { return entry.second.until; }));
    }
    entries_[{question.host, question.credentials.user}] = {digest_of(question, basis),
                                                            std::move(user), until};
}

std::optional<std::string> RecentLogins::recall(const Question& question, std::string_view basis,
                                                SteadyTime now) {
    const auto found = entries_.find({question.host, question.credentials.user});
    if (found == entries_.end()) {
        return std::nullopt;
    }
    const auto& [digest, user, until] = found->second;
    if (now < until &&
        sodium_memcmp(digest.data(), digest_of(question, basis).data(), digest.size()) == 0) {
        return user;
    }
    entries_.erase(found);
    return std::nullopt;
}

RecentLogins::Digest RecentLogins::digest_of(const Question& question,
                                             std::string_view basis) const {
    const std::string text = fmt::format("{}:{}:{}{}", question.generation, basis.size(), basis,
                                         question.credentials.password);
    Digest digest{};
    crypto_generichash(digest.data(), digest.size(),
                       reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                       key_.data(), key_.size());
    return digest;
}

}  // namespace quoin::login
