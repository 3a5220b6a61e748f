// The groups of users who are not the one connected: an alternate user, or the sender of a message
// that asks for a report. Looking them up is slow, and a check cannot wait, so callers learn first.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/runtime.hpp"
#include "security/identity.hpp"
#include "security/login_rules.hpp"

namespace quoin::engine {

class KnownUsers {
public:
    using LookUp = std::function<security::Request(std::string, Callback<security::Identity>)>;

    explicit KnownUsers(Runtime& runtime) : runtime_(runtime) {}

    /// Call it before any job of the runtime's has run.
    void look_up_with(LookUp look_up) { look_up_ = std::move(look_up); }

    /// Whether the user was looked up within the last minute.
    [[nodiscard]] bool knows(std::string_view user) const;

    /// Looks the user up afresh, and then runs `job`, which may be at once.
    void learn(std::string_view user, Job job);

    /// One that was never learnt is in no group, and is no administrator.
    [[nodiscard]] security::Identity identity_of(std::string_view user) const;

    void forget_all() { known_.clear(); }

private:
    struct Entry {
        security::Identity identity;
        SteadyTime learnt_at;
    };

    void note(const std::string& user, security::Identity identity);

    Runtime& runtime_;
    LookUp look_up_;
    std::map<std::string, Entry, std::less<>> known_;
    std::map<std::uint64_t, security::Request> requests_;
    std::uint64_t request_count_ = 0;
};

}  // namespace quoin::engine
