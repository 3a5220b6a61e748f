#include "login/users.hpp"

#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>
#include <sodium.h>

namespace quoin::login {
namespace {

// The least that OWASP recommends for Argon2id.
constexpr unsigned passes = 2;
constexpr std::size_t memory_bytes = 19 * 1024 * 1024;
constexpr const char* byte_order_mark = "\xEF\xBB\xBF";

/// Whether the name reads back as itself, on whichever line it is written.
bool is_valid_user(std::string_view name) {
    return !name.empty() && !name.starts_with(byte_order_mark) &&
           name.find_first_of(":# \t\n\v\f\r") == std::string_view::npos;
}

}  // namespace

Result<Users> Users::parse(std::string_view text) {
    Users users;
    int number = 0;
    const absl::string_view whole{text.data(), text.size()};
    for (const auto piece : absl::StrSplit(absl::StripPrefix(whole, byte_order_mark), '\n')) {
        ++number;
        const std::string line{absl::StripAsciiWhitespace(piece)};
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        const std::size_t colon = line.find(":" crypto_pwhash_argon2id_STRPREFIX);
        if (colon == std::string::npos || !is_valid_user(line.substr(0, colon))) {
            return fail(fmt::format("line {} is not a name, a colon and an Argon2id hash", number));
        }
        users.hashes_[line.substr(0, colon)] = line.substr(colon + 1);
    }
    return users;
}

std::string Users::text() const {
    std::string text;
    for (const auto& [user, hash] : hashes_) {
        text += fmt::format("{}:{}\n", user, hash);
    }
    return text;
}

Result<void> Users::set_password(std::string_view user, std::string_view password) {
    if (!is_valid_user(user)) {
        return fail(fmt::format("'{}' cannot be the name of a user", user));
    }
    std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
    if (sodium_init() < 0 ||
        crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(), passes,
                                   memory_bytes) != 0) {
        return fail(fmt::format("there is no memory to hash the password of {}", user));
    }
    hashes_[std::string{user}] = hash.data();
    return {};
}

bool Users::has_password(std::string_view user, std::string_view password) const {
    const auto found = hashes_.find(user);
    return found != hashes_.end() && sodium_init() >= 0 &&
           crypto_pwhash_argon2id_str_verify(found->second.c_str(), password.data(),
                                             password.size()) == 0;
}

}  // namespace quoin::login
