// The first phase of a run, at either end: the two agree on terms, and the one that was called
// decides whether to let the other in.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "mover/profile.hpp"
#include "mover/run.hpp"

namespace quoin::mover {

/// Offers terms, and then whatever compromise the answer allows.
class Caller final : public Phase {
public:
    /// A ping has a length.
    Caller(Run& run, Profile channel, std::optional<std::size_t> ping_length);

    void start();
    void receive(const wire::Segment& segment) override;
    void wind_down() override { run_.break_off(); }

private:
    void offer(wire::InitialData terms);
    [[nodiscard]] Checked<void> check_partner(const wire::InitialData& answer) const;
    void go_on();

    Run& run_;
    Profile channel_;
    std::optional<std::size_t> ping_length_;
    wire::InitialData ours_;
    int offers_made_ = 0;
    std::shared_ptr<void> look_up_;
};

class Answerer final : public Phase {
public:
    explicit Answerer(Run& run) : run_(run) {}

    void start() {}
    void receive(const wire::Segment& segment) override;
    void wind_down() override { run_.break_off(); }

private:
    void screen(const wire::InitialData& offer, std::int32_t encoding);
    void answer(const wire::InitialData& offer, std::int32_t encoding);
    void go_on();

    Run& run_;
    wire::InitialData ours_;
    /// These two are set once the partner has been let in.
    QueueManagerName partner_;
    std::optional<security::Identity> identity_;
    std::shared_ptr<void> look_up_;
};

}  // namespace quoin::mover
