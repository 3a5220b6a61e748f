#include "net/address.hpp"

#include <arpa/inet.h>

#include <array>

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
