// A network that fails on demand: it stands between clients and a server, on loopback.
#pragma once

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {

class Relay {
public:
    /// Is shown the type of the segment that each read starts with. If it says so, what was read is
    /// dropped, and the connection with it.
    using Trap = std::function<bool(int type)>;

    explicit Relay(const Server& server) : target_(port_of(server)) {
        sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
        EXPECT_EQ(listen(listener_, SOMAXCONN), 0);
        getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size);
        port_ = ntohs(address.sin_port);
        thread_ = std::thread{[this] { serve(); }};
    }

    ~Relay() {
        is_ending_ = true;
        cut();
        shutdown(listener_, SHUT_RDWR);
        thread_.join();
        close(listener_);
        for (const Link& link : links_) {
            close(link[0]);
            close(link[1]);
        }
        for (const int descriptor : stranded_) {
            close(descriptor);
        }
    }

    [[nodiscard]] std::string address() const { return "127.0.0.1(" + std::to_string(port_) + ")"; }

    void set_trap(Trap trap) {
        const std::scoped_lock lock{mutex_};
        trap_ = std::move(trap);
    }

    /// Drops the next segment of this type, and its connection.
    void cut_at(int wanted) {
        set_trap(
            [wanted](int type) mutable { return type == wanted && std::exchange(wanted, -1); });
    }

    /// Ends every connection. With `tells_server` false, only the clients find out.
    void cut(bool tells_server = true) {
        const std::scoped_lock lock{mutex_};
        for (const Link& link : links_) {
            if (!tells_server) {
                stranded_.push_back(fcntl(link[1], F_DUPFD_CLOEXEC, 0));
            }
            shutdown(link[0], SHUT_RDWR);
        }
    }

    /// While it is closed, a new connection is ended at once.
    std::atomic<bool> is_open = true;

private:
    /// The client's side, and the server's.
    using Link = std::array<int, 2>;

    static std::uint16_t port_of(const Server& server) {
        return std::stoi(server.address().substr(server.address().find('(') + 1));
    }

    static sockaddr_in loopback(std::uint16_t port) {
        return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr{htonl(INADDR_LOOPBACK)}};
    }

    void admit() {
        const Link link{accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC),
                        socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
        const sockaddr_in address = loopback(target_);
        const bool is_linked =
            link[0] >= 0 && is_open &&
            connect(link[1], reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
        for (const int on = 1; const int side : link) {
            is_linked ? setsockopt(side, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) : close(side);
        }
        if (is_linked) {
            links_.push_back(link);
        }
    }

    bool pass(int from, int to) {
        constexpr std::size_t place_of_type = 9;
        std::array<unsigned char, 65536> bytes;
        const ssize_t size = recv(from, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (size < 0 && errno == EAGAIN) {
            return true;
        }
        return size > 0 && !(trap_ && trap_(bytes[place_of_type])) &&
               send(to, bytes.data(), size, MSG_NOSIGNAL) == size;
    }

    void serve() {
        while (!is_ending_) {
            std::vector<pollfd> watched{{listener_, POLLIN}};
            for (const Link& link : links_) {
                watched.insert(watched.end(), {{link[0], POLLIN}, {link[1], POLLIN}});
            }
            poll(watched.data(), watched.size(), -1);
            const std::scoped_lock lock{mutex_};
            std::erase_if(links_, [&](const Link& link) {
                if (pass(link[0], link[1]) && pass(link[1], link[0])) {
                    return false;
                }
                close(link[0]);
                close(link[1]);
                return true;
            });
            if (watched.front().revents != 0) {
                admit();
            }
        }
    }

    int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    std::uint16_t port_ = 0;
    std::uint16_t target_;
    std::atomic<bool> is_ending_ = false;
    std::mutex mutex_;
    Trap trap_;
    std::vector<Link> links_;
    std::vector<int> stranded_;
    std::thread thread_;
};

}  // namespace quoin::mqi_test
