// How commands reach a replica, which has no queue manager to connect to unless it leads. It is a
// Unix socket in the queue manager's folder, whose permissions decide who may use it. A request is
// one line, and the answer is all that comes back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <list>
#include <optional>
#include <string>

#include "net/listener.hpp"
#include "net/stream.hpp"
#include "replica/report.hpp"

namespace quoin::server::group {

/// Whether the process that holds the folder was started as a replica, or an earlier one was.
bool may_be_replica(const std::filesystem::path& folder);

// These two block, for a few seconds at most.
Result<replica::Report> ask_for_report(const std::filesystem::path& folder);
/// With no name, to the best. It returns when the handover has begun.
Result<replica::Report> ask_for_handover(const std::filesystem::path& folder,
                                         const std::string& successor);

Result<net::Descriptor> open_control_socket(const std::filesystem::path& folder);
void remove_control_socket(const std::filesystem::path& folder);

/// Answers them. Engine thread only.
class Control {
public:
    class Handler {
    public:
        [[nodiscard]] virtual replica::Report report() const = 0;
        virtual Result<void> hand_over(const std::string& successor) = 0;

    protected:
        ~Handler() = default;
    };

    Control(net::EventLoop& loop, Diagnostics& log, net::Descriptor listening_socket,
            Handler& handler);

    Result<void> start() { return listener_.start(); }

private:
    struct Visitor final : net::Stream::Handler {
        Visitor(Control& owner, net::Descriptor socket)
            : control(owner), stream(owner.loop_, std::move(socket), *this) {}

        void on_bytes(ByteView bytes) override;
        void on_drained() override {}
        void on_closed() override;

        Control& control;
        net::Stream stream;
        std::string request;
    };

    Bytes answer(std::string_view request);

    net::EventLoop& loop_;
    Handler& handler_;
    std::list<Visitor> visitors_;
    net::Listener listener_;
};

}  // namespace quoin::server::group
