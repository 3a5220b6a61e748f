#include "server/passwords.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include "net/descriptor.hpp"
#include "server/files.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

fs::path users_path(const fs::path& folder) {
    return folder / "users";
}

}  // namespace

login::Checker::Sources password_sources(const fs::path& folder, bool is_isolated) {
    return {.read_users = [path = users_path(folder)] { return read_file_if_present(path); },
            .pam_folder = folder / "pam.d",
            .directory = {.issuers = folder / "ldap-ca.pem", .is_isolated = is_isolated}};
}

Result<login::Users> read_users(const fs::path& folder) {
    const fs::path path = users_path(folder);
    return read_file_if_present(path).and_then([&](const std::string& text) {
        return login::Users::parse(text).map_error([&](const Error& error) {
            return Error{fmt::format("{}: {}", path.native(), error.message)};
        });
    });
}

Result<void> change_users(const fs::path& folder,
                          absl::FunctionRef<Result<void>(login::Users&)> change) {
    const net::Descriptor lock{open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    struct stat status{};
    if (!lock.valid() || flock(lock.get(), LOCK_EX) != 0 || fstat(lock.get(), &status) != 0) {
        return net::cannot("lock", folder.native());
    }
    auto users = read_users(folder);
    if (!users) {
        return failure_of(users);
    }
    const std::string before = users->text();
    if (auto changed = change(*users); !changed || users->text() == before) {
        return changed;
    }
    // What root writes, a queue manager that runs as the folder's owner must still be able to read.
    return replace_file(users_path(folder), users->text(),
                        geteuid() == 0 ? std::optional{status.st_uid} : std::nullopt);
}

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

Result<void> store_passwords(const fs::path& folder, std::span<const Password> passwords) {
    return change_users(folder, [&](login::Users& users) {
        Result<void> stored;
        for (const auto& [user, password] : passwords) {
            if (stored && !(users.has(user) && users.has_password(user, password))) {
                stored = users.set_password(user, password);
            }
        }
        return stored;
    });
}

}  // namespace quoin::server
