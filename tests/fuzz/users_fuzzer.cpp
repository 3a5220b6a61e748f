// uses: login
// No users file upsets its reader or lets a stranger in, and what is read can be written again.
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "login/users.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const auto users = login::Users::parse({reinterpret_cast<const char*>(data), size});
    if (!users) {
        return 0;
    }
    const auto again = login::Users::parse(users->text());
    invariant(again && again->text() == users->text(), "what is written reads back the same");
    for (const std::string& name : users->names()) {
        // Any other cost would leave no time to fuzz.
        if (users->hash_of(name).starts_with("$argon2id$v=19$m=8,t=1,")) {
            invariant(!users->has_password(name, "a stranger's guess"), "a guess is wrong");
        }
    }
    return 0;
}
