// uses: server
// The files in a queue manager's folder that an administrator may edit: `settings` and `users`.
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "login/users.hpp"
#include "server/settings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    if (const auto settings = server::parse_settings(text); settings && settings->mqsc) {
        invariant(settings->mqsc->is_absolute(), "a script's path is absolute");
    }
    if (const auto users = login::Users::parse(text)) {
        invariant(login::Users::parse(users->text()).has_value(), "what is written can be read");
    }
    return 0;
}
