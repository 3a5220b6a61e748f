#include "engine/authority/known_users.hpp"

#include <utility>

namespace quoin::engine {
namespace {

constexpr std::chrono::minutes lifetime{1};
/// Applications choose the names, so there must be a limit.
constexpr std::size_t most_users = 4096;

}  // namespace

bool KnownUsers::knows(std::string_view user) const {
    const auto found = known_.find(user);
    return found != known_.end() && runtime_.steady_time() - found->second.learnt_at < lifetime;
}

void KnownUsers::learn(std::string_view user, Job job) {
    const std::uint64_t number = ++request_count_;
    requests_.emplace(number, nullptr);
    security::Request request =
        look_up_(std::string{user}, [this, number, name = std::string{user},
                                     job = std::move(job)](security::Identity identity) mutable {
            // The request may own this very function.
            const auto finished = requests_.extract(number);
            note(name, std::move(identity));
            std::exchange(job, nullptr)();
        });
    if (const auto unanswered = requests_.find(number); unanswered != requests_.end()) {
        unanswered->second = std::move(request);
    }
}

void KnownUsers::note(const std::string& user, security::Identity identity) {
    if (known_.size() >= most_users) {
        known_.clear();
    }
    known_.insert_or_assign(user, Entry{std::move(identity), runtime_.steady_time()});
}

security::Identity KnownUsers::identity_of(std::string_view user) const {
    const auto found = known_.find(user);
    return found == known_.end() ? security::Identity{std::string{user}} : found->second.identity;
}

}  // namespace quoin::engine
