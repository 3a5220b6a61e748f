// The tokens that stand for a login. They are random, and last no longer than the process.
// Engine thread only.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace quoin::rest {

class Tokens {
public:
    static constexpr std::chrono::hours lifetime{2};
    /// A further login ends the user's oldest, so nobody can push out anyone else's.
    static constexpr std::size_t most_for_a_user = 100;

    struct Holder {
        std::string user;
        /// The name under which the password was given.
        std::string proven;
        /// That of the login rules.
        std::uint64_t generation = 0;
        SteadyTime since;
    };

    std::string issue(Holder holder);
    [[nodiscard]] std::optional<Holder> find(std::string_view token, SteadyTime now) const;
    void revoke(std::string_view token);

private:
    /// Only digests are compared, so the time that a search takes tells nothing of any token.
    using Digest = std::array<unsigned char, 32>;

    static Digest digest_of(std::string_view token);
    void make_room_for(const Holder& newcomer);

    std::map<Digest, Holder> holders_;
};

}  // namespace quoin::rest
