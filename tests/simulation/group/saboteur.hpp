// Breaks a group's machines and network at random, and mends them again.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "tests/simulation/group/group.hpp"
#include "tests/simulation/world.hpp"

namespace quoin::simulation {

class Saboteur {
public:
    /// `release` must be called on a machine before its process is ended.
    Saboteur(World& world, Group& group, std::function<void(const Machine&)> release,
             std::optional<Sync> skipped_sync);

    void break_something();
    void mend_something();
    void mend_everything();

    std::map<std::string, std::uint64_t> tally;

private:
    Machine& choose();
    void note(Machine& machine, const std::string& fault);
    void end_process(Machine& machine, bool cuts_power);
    void partition(Machine& machine);
    void trouble_disk(Machine& machine);
    void destroy_data(Machine& machine);
    void hand_over();
    void mend(Machine& machine);

    World& world_;
    Random& random_;
    Group& group_;
    std::function<void(const Machine&)> release_;
    std::optional<Sync> skipped_sync_;
    /// Those that have lost their data, and are not yet in sync again. A majority never has.
    std::set<const Machine*> forgetful_;
};

}  // namespace quoin::simulation
