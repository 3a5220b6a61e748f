// What answers requests, and what it is given for each. Engine thread only.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "base/callback.hpp"
#include "http/message.hpp"

namespace quoin::http {

struct Peer {
    std::string host;
    /// For the log: `127.0.0.1(50312)`.
    std::string address;
    bool is_on_this_machine = false;
    bool is_encrypted = false;
};

/// One request and its response. No call of these ends the task before it has returned.
class Exchange {
public:
    [[nodiscard]] virtual const Peer& peer() const = 0;
    [[nodiscard]] virtual const Request& request() const = 0;

    /// The body is taken only when it is asked for, so a stranger's costs little. `done` runs
    /// later, unless the body is rejected.
    virtual void read_body(std::size_t limit, Callback<SharedBytes> done) = 0;

    virtual void respond(Response response) = 0;

    /// `sent` runs if the socket takes the whole response. The next request then waits for
    /// `finish`.
    virtual void respond_and_confirm(Response response, Job sent) = 0;
    virtual void finish() = 0;

protected:
    ~Exchange() = default;
};

/// The work on one request. It is dropped when that has been answered, or the peer has gone.
using Task = std::shared_ptr<void>;

class Site {
public:
    /// The exchange outlives the task.
    virtual Task serve(Exchange& exchange) = 0;

    /// The last response on a connection whose bytes will not be served.
    virtual Response explain(const Peer& peer, const Rejection& rejection) = 0;

protected:
    ~Site() = default;
};

}  // namespace quoin::http
