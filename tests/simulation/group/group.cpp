#include "tests/simulation/group/group.hpp"

#include <algorithm>
#include <iostream>

#include "tests/simulation/model.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::simulation {

Group::Group(Rig& rig, std::size_t size)
    : rig_(rig), random_(rig.random), is_traced_(setting("QUOIN_SIMULATION_TRACE", 0) != 0) {
    std::vector<std::string> names{"a", "b", "c", "d", "e"};
    names.resize(size);
    for (const std::string& name : names) {
        machines.emplace_back(replica::Setup{.name = name, .names = names, .store = rig.settings},
                              random_);
    }
    rig.run_with_others = [this](const std::function<bool()>& is_done) { await_answer(is_done); };
}

/// A replica that fetches a copy answers its leader even though its disk has stalled. If the
/// majority depends on it, a commit rightly waits for that disk.
void Group::await_answer(const std::function<bool()>& is_done) {
    const auto too_long = elapsed_ + std::chrono::minutes{9};
    run_until("a call is answered", [&] { return is_done() || elapsed_ >= too_long; });
    if (is_done()) {
        return;
    }
    for (Machine& machine : machines) {
        machine.free_disk();
    }
    run_until("a call is answered once no disk stalls", is_done);
}

Group::~Group() {
    take_back();
    rig_.run_with_others = nullptr;
}

void Group::start_all() {
    for (Machine& machine : machines) {
        if (machine.state == Machine::State::off) {
            must(machine.start());
        }
    }
}

bool Group::step() {
    const std::size_t first = random_.below(machines.size());
    for (std::size_t tried = 0; tried < machines.size(); ++tried) {
        Machine& machine = machines[(first + tried) % machines.size()];
        if (step(machine)) {
            print_news(machine);
            agreement.check_log(machine);
            return true;
        }
    }
    for (const Machine& machine : machines) {
        agreement.check_content(machine);
    }
    return false;
}

bool Group::step(Machine& machine) {
    if (!machine.is_awake()) {
        return clear_away(machine);
    }
    const bool jobs_go_first = random_.one_in(2);
    if (jobs_go_first && machine.run_a_job()) {
        return true;
    }
    const std::size_t first = random_.below(machines.size());
    for (std::size_t tried = 0; tried < machines.size(); ++tried) {
        Machine& peer = machines[(first + tried) % machines.size()];
        if (&peer != &machine && !blocked_.contains({&peer, &machine}) &&
            (machine.receive_from(peer.name()) || link_if_possible(machine, peer))) {
            return true;
        }
    }
    return !jobs_go_first && machine.run_a_job();
}

bool Group::clear_away(Machine& machine) {
    const Machine::State state = machine.state;
    if (&machine == lender_ || state == Machine::State::off || state == Machine::State::running) {
        return false;
    }
    state == Machine::State::crashed&& random_.one_in(2) ? machine.cut_power() : machine.stop();
    if (state == Machine::State::between_lives) {
        const Result<void> started = machine.start();
        // A new life can fail only as a new process would.
        if (!machine.disk->capacity) {
            must(started);
        }
    }
    return true;
}

bool Group::link_if_possible(Machine& one, Machine& other) {
    if (!other.is_awake() || one.is_linked_to(other.name()) || other.is_linked_to(one.name()) ||
        (!links_one_way && blocked_.contains({&one, &other}))) {
        return false;
    }
    Machine::link(one, other);
    return true;
}

void Group::pass(std::chrono::microseconds time) {
    elapsed_ += time;
    for (Machine& machine : machines) {
        machine.runtime.pass(time);
    }
}

void Group::pass_to_next_timer() {
    std::chrono::microseconds time = std::chrono::milliseconds{25};
    for (Machine& machine : machines) {
        if (machine.is_awake() && machine.runtime.timer_count() > 0) {
            time = std::min(
                time, std::chrono::ceil<std::chrono::microseconds>(machine.runtime.next_deadline() -
                                                                   machine.runtime.steady_time()));
        }
    }
    pass(time);
}

void Group::run_until(const char* what, const std::function<bool()>& is_done) {
    const auto deadline = elapsed_ + std::chrono::minutes{10};
    for (std::size_t steps = 0; !is_done(); ++steps) {
        if (is_lender_lost()) {
            throw LeaderLost{};
        }
        expect(elapsed_ < deadline && steps < 5'000'000, what);
        if (!step()) {
            pass_to_next_timer();
        }
    }
}

void Group::run_for(std::chrono::milliseconds time) {
    run_until("time passes", [this, end = elapsed_ + time] { return elapsed_ >= end; });
}

Machine* Group::newest_leader() {
    Machine* found = nullptr;
    for (Machine& machine : machines) {
        if (machine.is_active() && (found == nullptr || machine.active_term > found->active_term)) {
            found = &machine;
        }
    }
    return found;
}

bool Group::is_whole() {
    const Machine* const leader = newest_leader();
    return leader != nullptr && std::ranges::all_of(machines, [&](const Machine& machine) {
               if (!machine.is_awake()) {
                   return false;
               }
               const replica::Report report = machine.replica->report();
               return report.term == leader->active_term &&
                      report.in_sync_count() == machines.size();
           });
}

void Group::lend(Machine& leader) {
    lender_ = &leader;
    rig_.queue_manager = std::move(leader.owned_queue_manager);
}

bool Group::is_lender_lost() {
    return lender_ != nullptr && newest_leader() != lender_;
}

void Group::take_back() {
    if (lender_ != nullptr) {
        std::exchange(lender_, nullptr)->owned_queue_manager = std::move(rig_.queue_manager);
    }
}

void Group::isolate(const Machine& machine) {
    for (const Machine& other : machines) {
        block(machine, other);
        block(other, machine);
    }
}

std::uint64_t Group::count_in_logs(std::string_view start) const {
    std::uint64_t count = 0;
    for (const Machine& machine : machines) {
        count += std::ranges::count_if(
            machine.log.lines, [&](const std::string& line) { return line.starts_with(start); });
    }
    return count;
}

void Group::print_news(Machine& machine) {
    if (!is_traced_) {
        return;
    }
    for (std::size_t& next = lines_printed_[&machine]; next < machine.log.lines.size(); ++next) {
        std::cout << elapsed_.count() / 1000 << " ms, " << machine.name() << " in life "
                  << machine.lives << ": " << machine.log.lines[next] << '\n';
    }
}

}  // namespace quoin::simulation
