// PING CHANNEL, once terms are agreed: some bytes go to the partner, and must come back the same.
#pragma once

#include <cstddef>

#include "mover/run.hpp"

namespace quoin::mover {

class Ping final : public Phase {
public:
    Ping(Run& run, std::size_t length) : run_(run), length_(length) {}

    void start();
    void receive(const wire::Segment& segment) override;
    void wind_down() override { run_.break_off(); }

private:
    Run& run_;
    std::size_t length_;
    wire::PingData sent_;
};

}  // namespace quoin::mover
