// The programs around a flow, as the load generator plays them. Each has a connection of its own,
// serves one thread at a time, and throws std::runtime_error if the flow does something wrong.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

#include "sizing/measuring/itinerary.hpp"

namespace quoin::sizing {

/// How long a player waits before it looks whether it is still wanted. Each look costs the queue
/// manager a little, which is counted.
inline constexpr std::chrono::milliseconds glance{100};

/// For one message to get through.
inline constexpr std::chrono::seconds patience{60};

/// The flow is silent, so only its log can say why.
class Stall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Compares what comes out of a flow with what its trial gave. For any thread.
class Inspector {
public:
    Inspector(const Itinerary& itinerary, bool is_strict)
        : is_persistent_(itinerary.is_persistent), is_strict_(is_strict) {}

    void inspect(const Outlet& outlet, kit::Message message);
    void inspect(const WebVisit& visit, const flow::WebReply& reply);

    /// How many differed, which is no error unless it is strict.
    [[nodiscard]] std::size_t surprises() const { return surprises_; }

private:
    void note_surprise(const std::string& what, std::string_view body);

    bool is_persistent_;
    bool is_strict_;
    std::atomic<std::size_t> surprises_ = 0;
};

/// Sends a message, and takes as many outputs as one message makes, though perhaps another's.
class Sender {
public:
    Sender(const Itinerary& itinerary, Inspector& inspector);

    /// It gives up, with no error, once `is_over` is set.
    void send_one(const std::atomic<bool>& is_over);

private:
    void collect(const Outlet& outlet, const kit::Queue& queue, const std::atomic<bool>& is_over);

    const Itinerary& itinerary_;
    Inspector& inspector_;
    kit::Connection connection_{measuring_queue_manager};
    std::unique_ptr<flow::WebCaller> caller_;
    std::optional<kit::Queue> input_;
    /// In the order of the itinerary's.
    std::vector<kit::Queue> outlets_;
};

/// Answers each request in one unit of work, as a careful server does.
class Responder {
public:
    Responder(const BackEnd& back_end, Inspector& inspector);

    void serve_until(const std::atomic<bool>& is_over);

private:
    const BackEnd& back_end_;
    Inspector& inspector_;
    kit::Connection connection_{measuring_queue_manager};
    kit::Queue requests_;
};

}  // namespace quoin::sizing
