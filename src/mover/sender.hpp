// The sending end at work: it takes messages from the transmission queue, and sends them in
// batches.
//
// A batch is stored as in doubt before the receiver is asked to commit it, and leaves the queue
// only when the receiver has. Whenever the run ends, the ledger therefore knows what to ask next
// time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mover/departure.hpp"
#include "mover/run.hpp"

namespace quoin::mover {

class Sender final : public Phase {
public:
    Sender(Run& run, engine::HandleId queue);

    void start();
    void receive(const wire::Segment& segment) override;
    void drained() override;
    void note_rejection() override;
    void wind_down() override;

private:
    enum class Awaiting : std::uint8_t {
        nothing,
        message,
        engine,
        socket,
        heartbeat,
        confirmation
    };

    struct Batch {
        std::uint64_t id = 0;
        SteadyTime began;
        /// The messages got, those of them under syncpoint, and those of them sent.
        std::int32_t count = 0;
        std::int32_t recoverable_count = 0;
        std::int32_t sent_count = 0;
        std::size_t bytes = 0;
        /// The last number before its first recoverable message, to which a backout returns.
        std::int32_t sequence_before = 0;
        /// For the log, once they have come true.
        std::vector<std::string> remarks;
    };

    // sender.cpp: from the queue to the socket.
    void advance();
    void advance_soon();
    void proceed();
    void step();
    void get();
    void note_no_message(const Refusal& refusal);
    void take(engine::Delivery delivery);
    void convert(Inspected inspected);
    void dispatch(Inspected inspected);
    void set_aside(Inspected inspected);
    void close();
    [[nodiscard]] bool is_recoverable(const message::Descriptor& descriptor) const;
    [[nodiscard]] bool is_ending() const { return run_.is_winding_down() || partners_wish_; }

    // batches.cpp: how a batch ends.
    [[nodiscard]] bool is_batch_full() const;
    void end_batch();
    void prepare();
    void ask_for_confirmation();
    void note_answer(const wire::Segment& segment);
    void finish_batch();
    void abandon_batch(std::int32_t acceptable_count);
    void start_again();
    [[nodiscard]] engine::Completion<void> then(void (Sender::*next)());

    Run& run_;
    engine::HandleId queue_;
    Departure departure_;
    Batch batch_;
    /// Of the last message sent.
    std::int32_t sequence_number_ = 0;
    /// Of recoverable messages in a batch. It falls when one fails, and doubles with each success.
    std::int32_t recoverable_limit_;
    /// Set once the receiver has asked for the end.
    std::optional<wire::StatusCode> partners_wish_;
    Awaiting awaiting_ = Awaiting::nothing;
    bool is_advancing_ = false;
};

}  // namespace quoin::mover
