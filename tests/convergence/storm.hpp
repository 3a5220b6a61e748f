// One seeded run of a cluster: administrators, applications and faults, all at once, and then the
// checks that hold when the faults have ended.
#pragma once

#include <memory>

#include "tests/convergence/parcels.hpp"
#include "tests/convergence/roster.hpp"
#include "tests/support/network/cluster.hpp"

namespace quoin::simulation {

/// How often each thing has happened, which shows what a simulation has reached.
using Tally = std::map<std::string, std::uint64_t>;

class ClusterStorm {
public:
    ClusterStorm(std::uint64_t seed, std::size_t size, Tally& tally);

    ClusterStorm(const ClusterStorm&) = delete;
    ClusterStorm& operator=(const ClusterStorm&) = delete;

    // These throw BrokenPromise.

    void rage(std::size_t rounds);
    void end_faults();
    /// The repositories must agree with the definitions, and then every message must arrive.
    void check();

    World world;

private:
    struct Crash {};

    /// An application that keeps a queue open for a long time.
    struct Producer {
        std::unique_ptr<Output> output;
        std::string queue;
        std::int32_t binding = 0;
        Parcels::Party party{};
    };

    // storm.cpp: faults and checks.

    Resident& anyone();
    void advance(std::uint64_t steps);
    void disturb();
    void crash(Node& node);
    void partition();
    void repair();
    void restore(Node& node);
    void await_absence_of(const std::function<std::string()>& find_fault);
    void resolve_lost_doubts();
    [[nodiscard]] std::string find_stranded();
    void expel_the_superseded();

    // storm_work.cpp: administrators and consumers.

    void enrol(Resident& resident);
    bool join(Resident& resident);
    void administer(Resident& resident);
    void define_queue(Resident& resident);
    void delete_queue(Resident& resident);
    void allow_puts();
    void change_topic(Resident& resident);
    void suspend_or_resume(Resident& resident);
    void leave(Resident& resident);
    void refresh(Resident& resident);
    void make_again(Resident& resident);
    void note_departure(Resident& resident);
    void consume(Resident& resident);

    // storm_puts.cpp: producers.

    void produce(Resident& resident);
    bool note_answer(Resident& resident, const std::string& queue, const Outcome<void>& outcome);
    void open(Resident& resident);
    bool put(Resident& resident, Producer& producer);
    void put_one(Resident& resident);
    void enquire(Resident& resident);

    [[nodiscard]] std::string any_queue();
    [[nodiscard]] std::string new_description();

    Tally& tally_;
    Random& random_ = world.random;
    Cluster cluster_{world};
    std::deque<Resident> residents_;
    Parcels parcels_;
    std::map<std::string, Producer> producers_;
    /// The queue managers that have been made again, as they were.
    std::vector<cluster::Member> superseded_;
    std::size_t repository_count_ = 0;
    std::uint64_t definition_count_ = 0;
    /// It will die in the middle of some write.
    Node* doomed_ = nullptr;
    bool is_stepping_ = false;
};

}  // namespace quoin::simulation
