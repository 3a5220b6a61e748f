// Delivers signals as ordinary events of the loop.
//
// The server owns it. Only the loop's thread may call it.
#pragma once

#include <csignal>
#include <span>

#include "base/callback.hpp"
#include "net/descriptor.hpp"
#include "net/event_loop.hpp"

namespace quoin::net {

class Signals final : private Watcher {
public:
    Signals(EventLoop& loop, Callback<int> received);
    ~Signals();

    Signals(const Signals&) = delete;
    Signals& operator=(const Signals&) = delete;

    /// Blocks these signals for good. Call it before any thread is started, so that every thread
    /// inherits the block.
    static sigset_t hold(std::span<const int> numbers);

    /// Holds them, and delivers them when the loop runs.
    Result<void> start(std::span<const int> numbers);

private:
    void on_ready(std::uint32_t events) override;

    EventLoop& loop_;
    Callback<int> received_;
    Descriptor source_;
};

}  // namespace quoin::net
