#include "tests/simulation/group/machine.hpp"

#include <ranges>

#include "base/codec.hpp"
#include "tests/simulation/model.hpp"

namespace quoin::simulation {
namespace {

/// Thrown through whatever is using the disk.
struct MachineCrash {};

}  // namespace

Machine::Machine(replica::Setup given, Random& random)
    : setup(std::move(given)), runtime(random), random_(random) {
    replace_disk();
    // No two machines agree on the time of day.
    runtime.set_wall_time(runtime.wall_time() - std::chrono::minutes{random.below(3)});
}

void Machine::free_disk() {
    for (const Lane lane : {Lane::log, Lane::housekeeping}) {
        runtime.hold(lane, false);
    }
}

void Machine::replace_disk() {
    disk = std::make_unique<SimulatedDisk>(random_);
    disk->on_step = [this] {
        if (disk_steps_left == 0) {
            return;
        }
        if (--disk_steps_left == 0) {
            throw MachineCrash{};
        }
    };
}

template <typename Work>
void Machine::run_guarded(Work work) {
    try {
        work();
    } catch (const MachineCrash&) {
        state = State::crashed;
    }
    if (const std::optional<std::string>& cause = log.fatal_error) {
        if (!cause->ends_with("Input/output error") &&
            !(disk->capacity && cause->ends_with("device"))) {
            throw Violation{"only a failing disk is fatal, not this: " + *cause};
        }
        state = State::crashed;
    }
}

Result<void> Machine::start() {
    ++lives;
    state = State::running;
    setup.randomness = random_.between(1, UINT64_MAX - 1);
    replica = std::make_unique<replica::Replica>(setup, *disk, runtime, log,
                                                 static_cast<replica::Links&>(*this),
                                                 static_cast<replica::Owner&>(*this));
    Result<void> started;
    run_guarded([&] { started = replica->start(); });
    if (!started) {
        stop();
    }
    return started;
}

void Machine::stop() {
    state = State::off;
    is_paused = false;
    for (const End& end : ends_ | std::views::values) {
        end.out->is_ended = true;
    }
    ends_.clear();
    runtime.drop_everything();
    queue_manager = nullptr;
    owned_queue_manager.reset();
    replica.reset();
    runtime.drop_everything();
    log.fatal_error.reset();
    disk->fail_next_synced_write = false;
}

void Machine::cut_power() {
    for (const End& end : std::exchange(ends_, {}) | std::views::values) {
        end.out->frames.resize(random_.below(end.out->frames.size() + 1));
    }
    stop();
    disk->cut_power();
}

bool Machine::run_a_job() {
    if (runtime.is_idle()) {
        return false;
    }
    bool has_run = true;
    run_guarded([&] { has_run = runtime.step(); });
    return has_run;
}

bool Machine::receive_from(const std::string& peer) {
    const auto end = ends_.find(peer);
    if (end == ends_.end()) {
        return false;
    }
    Pipe& pipe = *end->second.in;
    if (!pipe.frames.empty()) {
        const Bytes frame = std::move(pipe.frames.front());
        pipe.frames.pop_front();
        run_guarded([&] { replica->on_frame(peer, frame); });
        return true;
    }
    if (!pipe.is_ended) {
        return false;
    }
    end->second.out->is_ended = true;
    ends_.erase(end);
    run_guarded([&] { replica->on_unlinked(peer); });
    return true;
}

void Machine::link(Machine& one, Machine& other) {
    const End end{std::make_shared<Pipe>(), std::make_shared<Pipe>()};
    one.ends_[other.name()] = end;
    other.ends_[one.name()] = {end.out, end.in};
    one.replica->on_linked(other.name());
    other.replica->on_linked(one.name());
}

void Machine::send(std::string_view peer, ByteView head, ByteView body) {
    if (const auto end = ends_.find(peer); end != ends_.end() && !end->second.out->is_ended) {
        Encoder encoder{end->second.out->frames.emplace_back()};
        encoder.raw(head);
        encoder.raw(body);
    }
}

/// It hears of its own closing whatever the network does.
void Machine::drop(std::string_view peer) {
    const auto end = ends_.find(peer);
    if (end == ends_.end()) {
        return;
    }
    end->second.out->is_ended = true;
    end->second.in = std::make_shared<Pipe>(Pipe{.is_ended = true});
    runtime.soon([this, peer = std::string{peer}, pipe = end->second.in] {
        if (const auto found = ends_.find(peer); found != ends_.end() && found->second.in == pipe) {
            receive_from(peer);
        }
    });
}

void Machine::on_active(store::Store& store) {
    auto started = engine::QueueManager::start(QueueManagerName{"QM1"}, store, runtime, log);
    must(started);
    owned_queue_manager = std::move(*started);
    queue_manager = owned_queue_manager.get();
    active_term = replica->report().term;
}

}  // namespace quoin::simulation
