// What the sending end does before its first message: it asks the receiver where the last batch
// ended, settles any doubt by the answer, and passes on a reset.
#pragma once

#include "mover/run.hpp"

namespace quoin::mover {

class Resynchronisation final : public Phase {
public:
    Resynchronisation(Run& run, security::Identity identity)
        : run_(run), identity_(std::move(identity)) {}

    void start();
    void receive(const wire::Segment& segment) override;
    void wind_down() override { run_.break_off(); }

private:
    enum class Awaiting : std::uint8_t { nothing, mark, reset };

    [[nodiscard]] Checked<void> check_doubts() const;
    [[nodiscard]] Checked<void> check_queue() const;
    [[nodiscard]] Checked<void> check_last_run() const;
    void open_queue();
    void ask();
    void settle(const engine::BatchMark& theirs);
    void compare(const engine::BatchMark& theirs);
    void conclude(const engine::BatchMark& agreed);
    void hand_over();
    [[nodiscard]] engine::SavedChannel saved() const;

    Run& run_;
    security::Identity identity_;
    engine::HandleId queue_{};
    Awaiting awaiting_ = Awaiting::nothing;
    /// Where the receiver will be, once it has taken the reset.
    engine::BatchMark after_reset_;
    /// The receiver's last batch is not this end's: one of the two has lost its saved state.
    bool was_forgotten_ = false;
};

}  // namespace quoin::mover
