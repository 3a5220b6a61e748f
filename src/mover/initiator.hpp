// A channel initiator: it reads an initiation queue, and starts the channels that the trigger
// messages call for. Engine thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/connection.hpp"
#include "mover/surroundings.hpp"

namespace quoin::mover {

class Switchboard;

class Initiator {
public:
    Initiator(Switchboard& switchboard, const QueueName& queue);

    [[nodiscard]] bool is_running() const { return !failure_; }
    /// Why it is not.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

private:
    void open();
    void get();
    void serve(const Outcome<engine::Delivery>& delivery);
    void obey(const engine::Delivery& trigger);
    void give_up(const Refusal& refusal);

    Switchboard& switchboard_;
    const Surroundings& surroundings_;
    QueueName name_;
    std::optional<std::string> failure_;
    engine::HandleId queue_{};
    Lifeline lifeline_;
    std::unique_ptr<engine::Connection> connection_;
};

}  // namespace quoin::mover
