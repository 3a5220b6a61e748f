// The receiving end at work: it puts what comes, and commits each batch together with its mark.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/transit/arrival.hpp"
#include "mover/joiner.hpp"
#include "mover/run.hpp"

namespace quoin::mover {

class Receiver final : public Phase {
public:
    Receiver(Run& run, security::Identity identity) : run_(run), identity_(std::move(identity)) {}

    void start();
    void receive(const wire::Segment& segment) override;
    void wind_down() override;

private:
    struct Batch {
        std::uint64_t id = 0;
        /// Its recoverable messages: those that have come, and those that have found a place.
        std::int32_t count = 0;
        std::int32_t placed_count = 0;
        /// The last number before the first of them, to which a backout returns.
        std::int32_t sequence_before = 0;
        /// It has been backed out, and the rest of it is ignored.
        bool is_declined = false;
        /// Set if not even its first message can be stored.
        std::optional<Trouble> rejection;
        /// For the log, once they have come true.
        std::vector<std::string> remarks;
    };

    // receiver.cpp: the protocol.
    void receive_first(const wire::Segment& segment);
    void receive_between_messages(const wire::Segment& segment);
    void reset(const wire::Segment& segment);
    void receive_piece(const wire::Segment& segment);
    void finish_message();
    void note_in_status(std::uint64_t batch, bool is_recoverable);
    void end_batch(std::uint64_t id);
    void confirm();
    void forget_batch();
    [[nodiscard]] engine::SavedChannel saved() const;
    [[nodiscard]] engine::Completion<void> then(void (Receiver::*next)());
    void listen();

    // placing.cpp: a place for the message in hand.
    void put();
    void note_refusal(const Refusal& refusal);
    void give_up(const Refusal& refusal);
    void note_placed();
    void end_pause();
    void reject_batch(std::string_view cause);
    void decline_batch();
    [[nodiscard]] bool has_others_at_stake() const;

    Run& run_;
    security::Identity identity_;
    /// Null unless it is a CLUSRCVR.
    std::shared_ptr<const engine::Provenance> provenance_;
    Joiner joiner_;
    Batch batch_;
    engine::Arrival in_hand_;
    std::int32_t retries_left_ = 0;
    /// Of the last message that came.
    std::int32_t sequence_number_ = 0;
    /// That message asks for confirmation.
    bool ends_batch_ = false;
};

}  // namespace quoin::mover
