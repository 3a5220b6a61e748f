#include "login/machine.hpp"

#include <grp.h>
#include <netdb.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

namespace quoin::login {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

/// Calls one of the `_r` functions with ever more room, since a group's entry lists its members.
int with_room(std::vector<char>& room, auto look_up) {
    constexpr std::size_t most_room = std::size_t{16} << 20U;
    int status = ERANGE;
    for (std::size_t size = 4096; status == ERANGE && size <= most_room; size *= 4) {
        room.resize(size);
        status = look_up();
    }
    return status;
}

std::vector<gid_t> group_numbers(const passwd& account) {
    std::vector<gid_t> numbers;
    int count = 32;
    while (count > std::ssize(numbers)) {
        numbers.resize(static_cast<std::size_t>(count));
        getgrouplist(account.pw_name, account.pw_gid, numbers.data(), &count);
    }
    numbers.resize(static_cast<std::size_t>(count));
    return numbers;
}

Addresses addresses_of(const std::string& host, int family, int flags) {
    const addrinfo hints{.ai_flags = flags, .ai_family = family, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    return {getaddrinfo(host.c_str(), nullptr, &hints, &found) == 0 ? found : nullptr,
            freeaddrinfo};
}

std::string text_of(const addrinfo& address, int flags) {
    std::array<char, NI_MAXHOST> text{};
    const int status = getnameinfo(address.ai_addr, address.ai_addrlen, text.data(), text.size(),
                                   nullptr, 0, flags);
    return status == 0 ? text.data() : "";
}

}  // namespace

std::string own_account() {
    passwd entry{};
    passwd* found = nullptr;
    std::vector<char> room;
    with_room(room,
              [&] { return getpwuid_r(geteuid(), &entry, room.data(), room.size(), &found); });
    return found == nullptr ? std::to_string(geteuid()) : found->pw_name;
}

Result<std::vector<std::string>> groups_of_account(const std::string& user) {
    passwd account{};
    passwd* found = nullptr;
    std::vector<char> room;
    const int status = with_room(
        room, [&] { return getpwnam_r(user.c_str(), &account, room.data(), room.size(), &found); });
    if (status != 0 && status != ENOENT) {
        return fail("the machine's accounts cannot be read: " +
                    std::generic_category().message(status));
    }
    std::vector<std::string> names;
    // A name service may ignore letter case, and stops reading at a NUL.
    if (found == nullptr || user != account.pw_name) {
        return names;
    }
    for (const gid_t number : group_numbers(account)) {
        group entry{};
        group* named = nullptr;
        with_room(room,
                  [&] { return getgrgid_r(number, &entry, room.data(), room.size(), &named); });
        if (named != nullptr) {
            names.emplace_back(named->gr_name);
        }
    }
    return names;
}

std::string confirmed_host_name(const std::string& address) {
    constexpr std::string_view mapped = "::ffff:";
    const bool is_mapped = address.starts_with(mapped) && address.find('.') != std::string::npos;
    const Addresses own =
        addresses_of(address.substr(is_mapped ? mapped.size() : 0), AF_UNSPEC, AI_NUMERICHOST);
    std::string name = own ? text_of(*own, NI_NAMEREQD) : "";
    if (name.empty()) {
        return {};
    }
    const Addresses named = addresses_of(name, own->ai_family, 0);
    for (const addrinfo* each = named.get(); each != nullptr; each = each->ai_next) {
        if (text_of(*each, NI_NUMERICHOST) == text_of(*own, NI_NUMERICHOST)) {
            return name;
        }
    }
    return {};
}

}  // namespace quoin::login
