#include "login/users.hpp"

#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <cmqc.h>
#include <fmt/core.h>
#include <sodium.h>

namespace quoin::login {
namespace {

// The least that OWASP recommends for Argon2id.
constexpr unsigned passes = 2;
constexpr std::size_t memory_bytes = 19 * 1024 * 1024;
// The most that a hash from another tool may ask of each login.
constexpr std::uint64_t most_passes = 10;
constexpr std::uint64_t most_mebibytes = 256;
constexpr const char* byte_order_mark = "\xEF\xBB\xBF";

/// Whether the name reads back as itself, on whichever line it is written.
bool is_valid_user(std::string_view name) {
    return !name.empty() && !name.starts_with(byte_order_mark) &&
           name.find_first_of(":# \t\n\v\f\r") == std::string_view::npos;
}

Result<void> check_name(std::string_view user) {
    if (!is_valid_user(user) || user.size() > MQ_CLIENT_USER_ID_LENGTH) {
        return fail(fmt::format(
            "'{}' cannot be the name of a user, which has 1 to {} bytes and no blank, ':' or '#'",
            user, MQ_CLIENT_USER_ID_LENGTH));
    }
    return {};
}

/// Whether a cost such as `t=2` is over the limit. What is malformed matches no password anyway.
bool exceeds(const std::string& hash, const char* cost, std::uint64_t limit) {
    for (absl::string_view part : absl::StrSplit(hash, absl::ByAnyChar("$,"))) {
        std::uint64_t value = 0;
        if (absl::ConsumePrefix(&part, cost) && absl::SimpleAtoi(part, &value) && value > limit) {
            return true;
        }
    }
    return false;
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
        if (const Result<void> read = users.read_line(line, number); !read) {
            return failure_of(read);
        }
    }
    return users;
}

Result<void> Users::read_line(const std::string& line, int number) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    const bool has_groups = fields.size() == 3;
    if (fields.size() < 2 || !is_valid_user(fields[0]) ||
        !(fields[1].starts_with(crypto_pwhash_argon2id_STRPREFIX) ||
          (has_groups && fields[1].empty()))) {
        return fail(fmt::format("line {} is not a name, a colon and an Argon2id hash", number));
    }
    const std::string& user = fields[0];
    const std::string hash{absl::StripTrailingAsciiWhitespace(fields[1])};
    if (exceeds(hash, "m=", most_mebibytes * 1024) || exceeds(hash, "t=", most_passes)) {
        return fail(fmt::format("the hash on line {} takes more than {} MiB or {} passes", number,
                                most_mebibytes, most_passes));
    }
    remove(user);
    if (!hash.empty()) {
        hashes_[user] = hash;
    }
    const std::string groups = has_groups ? fields[2] : "";
    for (const auto group : absl::StrSplit(groups, ',', absl::SkipWhitespace{})) {
        if (!join(user, std::string{absl::StripAsciiWhitespace(group)})) {
            return fail(fmt::format("line {} has a faulty list of groups", number));
        }
    }
    return {};
}

std::string Users::text() const {
    std::string text;
    for (const std::string& user : names()) {
        const std::string groups = absl::StrJoin(groups_of(user), ",");
        text += fmt::format("{}:{}{}{}\n", user, hash_of(user), groups.empty() ? "" : ":", groups);
    }
    return text;
}

void Users::remove(const std::string& user) {
    hashes_.erase(user);
    groups_.erase(user);
}

Result<void> Users::join(const std::string& user, const std::string& group) {
    if (!is_valid_user(group) || group.find(',') != std::string::npos) {
        return fail(fmt::format(
            "'{}' cannot be the name of a group, which has no blank, ':', ',' or '#'", group));
    }
    return check_name(user).map([&] { groups_[user].insert(group); });
}

Result<void> Users::leave(const std::string& user, const std::string& group) {
    const auto found = groups_.find(user);
    if (found == groups_.end() || found->second.erase(group) == 0) {
        return fail(fmt::format("the users file does not put '{}' in group '{}'", user, group));
    }
    if (found->second.empty()) {
        groups_.erase(found);
    }
    return {};
}

std::vector<std::string> Users::groups_of(std::string_view user) const {
    const auto found = groups_.find(user);
    if (found == groups_.end()) {
        return {};
    }
    return {found->second.begin(), found->second.end()};
}

Result<void> Users::set_password(std::string_view user, std::string_view password) {
    if (Result<void> named = check_name(user); !named) {
        return named;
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
    if (hashes_.empty() || sodium_init() < 0) {
        return false;
    }
    const auto found = hashes_.find(user);
    const bool is_known = found != hashes_.end();
    const std::string& hash = (is_known ? found : hashes_.begin())->second;
    const bool matches =
        crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
    return matches && is_known;
}

std::string_view Users::hash_of(std::string_view user) const {
    const auto found = hashes_.find(user);
    return found == hashes_.end() ? std::string_view{} : found->second;
}

std::vector<std::string> Users::names() const {
    std::set<std::string> names;
    for (const auto& [user, hash] : hashes_) {
        names.insert(user);
    }
    for (const auto& [user, groups] : groups_) {
        names.insert(user);
    }
    return {names.begin(), names.end()};
}

}  // namespace quoin::login
