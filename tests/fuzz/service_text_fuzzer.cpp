// uses: admin
// Any service.env, and any STARTARG, is read or refused. What an insert holds never changes how
// many arguments there are.
#include <cstdint>

#include "admin/service_text.hpp"
#include "base/invariant.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string text(data, data + size);
    for (const auto& [name, value] :
         admin::parse_service_environment(text).value_or(admin::Variables{})) {
        invariant(!name.empty() && name.find('=') == std::string::npos &&
                      (name + value).find('\0') == std::string::npos,
                  "a variable can be put in an environment");
    }
    invariant(admin::with_inserts(text, {}) == text, "text without inserts is kept");
    const auto plain = admin::arguments_of(text, {});
    const auto filled = admin::arguments_of(text, {{"A", "x \" +A+"}});
    invariant(
        plain.has_value() == filled.has_value() && (!plain || plain->size() == filled->size()),
        "an insert is never split");
    return 0;
}
