#include "server/passwords.hpp"

#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "login/users.hpp"
#include "server/files.hpp"

namespace quoin::server {

std::vector<Password> take_developer_passwords() {
    std::vector<Password> passwords;
    for (const auto& [user, variable] :
         {std::pair{"app", "MQ_APP_PASSWORD"}, std::pair{"admin", "MQ_ADMIN_PASSWORD"}}) {
        if (char* text = std::getenv(variable); text != nullptr && *text != '\0') {
            passwords.push_back({user, text});
            explicit_bzero(text, std::strlen(text));  // Or /proc would go on showing it.
            unsetenv(variable);
        }
    }
    return passwords;
}

Result<void> store_passwords(const std::filesystem::path& folder,
                             std::span<const Password> passwords) {
    const std::filesystem::path path = folder / "users";
    const auto text = read_file_if_present(path);
    if (!text) {
        return failure_of(text);
    }
    auto users = login::Users::parse(*text);
    if (!users) {
        return fail(fmt::format("{}: {}", path.native(), users.error().message));
    }
    bool changed = false;
    for (const Password& password : passwords) {
        if (!users->has_password(password.user, password.text)) {
            changed = true;
            if (auto set = users->set_password(password.user, password.text); !set) {
                return set;
            }
        }
    }
    return changed ? replace_file(path, users->text()) : Result<void>{};
}

}  // namespace quoin::server
