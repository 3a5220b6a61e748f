#include "net/address.hpp"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include <fmt/core.h>

namespace quoin::net {

Result<Address> Address::parse(std::string_view host, std::uint16_t port) {
    std::string numbers{host == "localhost" ? "127.0.0.1" : host};
    if (numbers.starts_with('[') && numbers.ends_with(']')) {
        numbers = numbers.substr(1, numbers.size() - 2);
    }
    Address address;
    if (in_addr bits{}; inet_pton(AF_INET, numbers.c_str(), &bits) == 1) {
        address.storage_.version_4 = {
            .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = bits};
        return address;
    }
    if (in6_addr bits{}; inet_pton(AF_INET6, numbers.c_str(), &bits) == 1) {
        address.storage_.version_6 = {
            .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = bits};
        return address;
    }
    return fail(fmt::format("'{}' is not an IP address, such as 127.0.0.1 or ::1", host));
}

Result<std::vector<Address>> Address::look_up(const std::string& host, std::uint16_t port) {
    // Here `localhost` is a name like any other, and so may have an address of each version.
    if (const Result<Address> plain = parse(host, port); plain && host != "localhost") {
        return std::vector{*plain};
    }
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &first); error != 0) {
        return fail(fmt::format("cannot look up {}: {}", host, gai_strerror(error)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{first, freeaddrinfo};
    std::vector<Address> found;
    for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
        Address address;
        std::memcpy(&address.storage_, each->ai_addr, std::min(each->ai_addrlen, address.size()));
        found.push_back(address.with_port(port));
    }
    return found;
}

Address Address::with_port(std::uint16_t port) const {
    Address other = *this;
    (is_version_6() ? other.storage_.version_6.sin6_port : other.storage_.version_4.sin_port) =
        htons(port);
    return other;
}

Address Address::local_end_of(int socket) {
    Address address;
    socklen_t size = address.size();
    getsockname(socket, &address.storage_.any, &size);
    return address;
}

Address Address::remote_end_of(int socket) {
    Address address;
    socklen_t size = address.size();
    getpeername(socket, &address.storage_.any, &size);
    return address;
}

bool Address::is_loopback() const {
    if (is_version_6()) {
        return IN6_IS_ADDR_LOOPBACK(&storage_.version_6.sin6_addr);
    }
    return ntohl(storage_.version_4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

std::string Address::host() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (is_version_6()) {
        inet_ntop(AF_INET6, &storage_.version_6.sin6_addr, text.data(), text.size());
    } else {
        inet_ntop(AF_INET, &storage_.version_4.sin_addr, text.data(), text.size());
    }
    return text.data();
}

std::uint16_t Address::port() const {
    return ntohs(is_version_6() ? storage_.version_6.sin6_port : storage_.version_4.sin_port);
}

std::string Address::text() const {
    return is_version_6() ? fmt::format("[{}]:{}", host(), port())
                          : fmt::format("{}:{}", host(), port());
}

}  // namespace quoin::net
