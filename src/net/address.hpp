// A TCP address: an IPv4 or IPv6 host, and a port.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::net {

class Address {
public:
    /// `host` is `localhost` or an address in numbers, with or without IPv6's brackets.
    static Result<Address> parse(std::string_view host, std::uint16_t port);

    /// Asks the system's resolver, which blocks unless `host` is an address in numbers.
    static Result<std::vector<Address>> look_up(const std::string& host, std::uint16_t port);

    /// The two ends of a TCP socket.
    static Address local_end_of(int socket);
    static Address remote_end_of(int socket);

    [[nodiscard]] Address with_port(std::uint16_t port) const;

    [[nodiscard]] bool is_version_6() const { return storage_.any.sa_family == AF_INET6; }
    [[nodiscard]] bool is_loopback() const;
    [[nodiscard]] std::string host() const;
    [[nodiscard]] std::uint16_t port() const;

    /// `127.0.0.1:1414` or `[::1]:1414`.
    [[nodiscard]] std::string text() const;

    [[nodiscard]] const sockaddr* get() const { return &storage_.any; }
    [[nodiscard]] socklen_t size() const { return sizeof storage_; }

private:
    union {
        sockaddr_in6 version_6;
        sockaddr_in version_4;
        sockaddr any;
    } storage_{};
};

}  // namespace quoin::net
