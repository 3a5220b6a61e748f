// uses: server
// The file `settings` in a queue manager's folder, which an administrator may edit.
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "server/settings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    if (const auto settings = server::parse_settings(text); settings && settings->mqsc) {
        invariant(settings->mqsc->is_absolute(), "a script's path is absolute");
    }
    return 0;
}
