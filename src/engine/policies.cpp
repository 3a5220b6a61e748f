#include "engine/policies.hpp"

#include <cmqcfc.h>
#include <fmt/core.h>

#include "engine/directory.hpp"

namespace quoin::engine {
namespace {

Outcome<void> check_one(const Directory& directory, const Queue& queue) {
    const objects::Definition* policy = directory.find(objects::Family::policy, queue.name());
    if (policy == nullptr ||
        (policy->integer(MQIA_SIGNATURE_ALGORITHM) == MQMLP_SIGN_ALG_NONE &&
         policy->integer(MQIA_ENCRYPTION_ALGORITHM) == MQMLP_ENCRYPTION_ALG_NONE)) {
        return {};
    }
    return refuse(
        Reason::security_error,
        fmt::format("a policy says that the messages of {0} are signed or encrypted, which "
                    "Quoin cannot do; to use it unprotected: DELETE POLICY('{0}')",
                    queue.name()));
}

}  // namespace

Outcome<void> check_no_policy(const Directory& directory, const Queue& named, const Queue& target) {
    return check_one(directory, named).and_then([&] {
        return &named == &target ? Outcome<void>{} : check_one(directory, target);
    });
}

}  // namespace quoin::engine
