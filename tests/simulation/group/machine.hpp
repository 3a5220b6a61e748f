// One replica's machine: the shipping replica, store and engine on a simulated disk and runtime.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "replica/replica.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

/// One direction of a TCP connection.
struct Pipe {
    std::deque<Bytes> frames;
    bool is_ended = false;
};

class Machine final : private replica::Links, private replica::Owner {
public:
    enum class State : std::uint8_t {
        off,
        running,
        /// In these two nothing runs any more, but `stop` has yet to be called.
        between_lives,
        crashed,
    };

    Machine(replica::Setup setup, Random& random);
    ~Machine() { stop(); }

    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    /// Begins a life. It may crash at once.
    Result<void> start();

    /// Ends the process. Nobody may still be using its queue manager.
    void stop();

    /// The same, but its peers hear nothing of it, and what was not synced may be lost.
    void cut_power();

    /// Requires that it is off.
    void replace_disk();
    /// Ends a stall.
    void free_disk();

    /// These two say whether there was anything to do.
    bool run_a_job();
    bool receive_from(const std::string& peer);

    static void link(Machine& one, Machine& other);
    [[nodiscard]] bool is_linked_to(const std::string& peer) const { return ends_.contains(peer); }
    void drop(std::string_view peer) override;

    [[nodiscard]] const std::string& name() const { return setup.name; }
    [[nodiscard]] bool is_awake() const { return state == State::running && !is_paused; }
    [[nodiscard]] bool is_active() const {
        return state == State::running && queue_manager != nullptr;
    }

    replica::Setup setup;
    State state = State::off;
    bool is_paused = false;
    /// It crashes at this many steps of its disk from now, unless that is 0.
    std::uint64_t disk_steps_left = 0;
    std::uint64_t lives = 0;
    /// The term in which its queue manager started.
    std::uint64_t active_term = 0;

    std::unique_ptr<SimulatedDisk> disk;
    SimulatedRuntime runtime;
    RecordedDiagnostics log;
    std::unique_ptr<replica::Replica> replica;
    engine::QueueManager* queue_manager = nullptr;
    /// Null while the queue manager is lent to a rig.
    std::unique_ptr<engine::QueueManager> owned_queue_manager;

private:
    struct End {
        std::shared_ptr<Pipe> in;
        std::shared_ptr<Pipe> out;
    };

    void send(std::string_view peer, ByteView head, ByteView body) override;
    void on_active(store::Store& store) override;
    void on_unfit() override { replica->resign(); }
    void on_ended() override { state = State::between_lives; }

    template <typename Work>
    void run_guarded(Work work);

    Random& random_;
    std::map<std::string, End, std::less<>> ends_;
};

}  // namespace quoin::simulation
