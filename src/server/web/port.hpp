// The HTTP port: its listener, and every socket that it has accepted.
//
// The server owns it, and destroys it before the other parts. Engine thread only.
#pragma once

#include <cstddef>
#include <memory>

#include "base/result.hpp"

namespace quoin::server {

class Administrator;
struct Parts;

class WebPort {
public:
    /// How many of a process's descriptors are set aside for its sockets.
    static std::size_t share_of(std::size_t descriptor_limit);

    /// Requires that the launch asks for a port, and that the channels are being served.
    WebPort(Parts& parts, Administrator& administrator, std::size_t descriptors);
    ~WebPort();

    WebPort(const WebPort&) = delete;
    WebPort& operator=(const WebPort&) = delete;

    /// Only logs the failure of a port that nobody asked for by number.
    Result<void> open();

    /// Takes no more connections or requests. Answers are still sent.
    void stop_receiving();
    [[nodiscard]] bool has_backlog() const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace quoin::server
