// Opens and closes the TCP ports that LISTENER objects name. Engine thread only.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "net/listener.hpp"

namespace quoin::server {

struct Parts;

class Listeners final : public admin::Runner {
public:
    explicit Listeners(Parts& parts) : parts_(parts) {}

    admin::Attempt<void> start(const objects::Definition& listener) override;
    admin::Attempt<void> stop(const objects::Definition& listener) override;
    void when_settled(Callback<admin::Attempt<void>> done) override { done({}); }
    [[nodiscard]] std::vector<admin::Running> running() const override;

    /// Until this, a start takes the address, and connections to it are refused.
    void open();

    /// For good: what is started afterwards accepts nobody.
    void close_all();

    /// Those that are not the server's own.
    [[nodiscard]] std::vector<net::Address> addresses() const;

    /// Tells the clusters where other members can reach this one. A start or a stop does so too.
    void advertise() const;

private:
    struct Started {
        objects::Definition definition;
        WallTime time;
        net::Address address;
        /// Null if it shares the server's own port.
        std::unique_ptr<net::Listener> acceptor;
    };

    Result<Started> take_address(const objects::Definition& listener);
    Result<void> accept_on(const Started& started);

    Parts& parts_;
    bool is_open_ = false;
    std::map<std::string, Started, std::less<>> started_;
};

}  // namespace quoin::server
