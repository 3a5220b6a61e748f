// Three or five machines and the network between them. One step does one small thing on one of
// them.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "tests/simulation/group/agreement.hpp"
#include "tests/simulation/group/machine.hpp"

namespace quoin::simulation {

/// Thrown through a call that is waiting for a queue manager which has ended or been replaced.
struct LeaderLost {};

class Group {
public:
    /// The rig's own store is not used. It borrows a leader's queue manager, and waits by our
    /// steps.
    Group(Rig& rig, std::size_t size);
    ~Group();

    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;

    void start_all();

    /// Says whether anything could be done without time passing.
    bool step();
    void pass(std::chrono::microseconds time);

    /// Throws if that takes more than ten simulated minutes, or if the rig's leader is lost.
    void run_until(const char* what, const std::function<bool()>& is_done);
    void run_for(std::chrono::milliseconds time);

    /// The active one with the latest term, or null.
    [[nodiscard]] Machine* newest_leader();

    /// Whether all are running and in sync, under an active leader.
    [[nodiscard]] bool is_whole();

    void lend(Machine& leader);
    [[nodiscard]] Machine* lender() const { return lender_; }
    [[nodiscard]] bool is_lender_lost();
    /// Requires that the rig has no connections.
    void take_back();

    /// Frames from one to the other wait, and they make no new link.
    void block(const Machine& from, const Machine& to) { blocked_.emplace(&from, &to); }
    void isolate(const Machine& machine);
    void unblock_all() { blocked_.clear(); }

    /// How many lines of all the logs start so.
    [[nodiscard]] std::uint64_t count_in_logs(std::string_view start) const;

    std::deque<Machine> machines;
    Agreement agreement;
    /// Unlike TCP, a link can then be made although only one direction works.
    bool links_one_way = false;

private:
    void await_answer(const std::function<bool()>& is_done);
    bool step(Machine& machine);
    bool clear_away(Machine& machine);
    bool link_if_possible(Machine& one, Machine& other);
    void pass_to_next_timer();
    void print_news(Machine& machine);

    Rig& rig_;
    Random& random_;
    Machine* lender_ = nullptr;
    std::set<std::pair<const Machine*, const Machine*>> blocked_;
    std::chrono::microseconds elapsed_{};
    bool is_traced_;
    std::map<const Machine*, std::size_t> lines_printed_;
};

}  // namespace quoin::simulation
