// A simulated application: it makes random calls, one at a time, and tells the model of each
// answer.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/connection.hpp"
#include "engine/xa/requests.hpp"
#include "tests/simulation/world.hpp"

namespace quoin::simulation {

class Actor {
public:
    explicit Actor(World& world) : world_(world), random_(world.rig.random) {}

    /// Makes a call, unless one is in progress. Now and then it drops its connection instead.
    void act();

    [[nodiscard]] bool is_in_call() const { return is_in_call_; }
    void stop_waiting();
    void lose_connection();

private:
    /// Where it stands with a transaction manager.
    enum class Phase : std::uint8_t { local, unopened, idle, active, suspended, ended };

    void open_next();
    void put();
    void put_to_queue(const ModelMessage& message, engine::PutRequest request);
    void publish(const ModelMessage& message, engine::PutRequest request);
    void conclude_put(std::uint64_t number, const Unit& unit,
                      const Outcome<engine::Accepted>& outcome);
    void get_in_syncpoint();
    void get_by_id_outside_syncpoint();
    void browse();
    void commit(bool should_disconnect);
    void back_out();
    void end_unit();
    void advance_branch();
    void call_xa(engine::XaRequest::Verb verb, std::uint32_t flags, Phase next);
    void conclude_branch();
    void prepare();

    [[nodiscard]] std::size_t choose_size();
    [[nodiscard]] CorrelationId choose_correlation_id();
    [[nodiscard]] WallTime now() const { return world_.rig.runtime.wall_time(); }
    Unit start_new_unit();

    template <typename T, typename Handler>
    engine::Completion<T> on_answer(Handler handler);

    World& world_;
    Random& random_;
    std::unique_ptr<engine::Connection> connection_;
    std::vector<engine::HandleId> handles_;
    /// What its handles' selector refuses, if they have one.
    std::optional<std::int32_t> refused_priority_;
    Unit unit_ = std::make_shared<UnitState>();
    Phase phase_ = Phase::local;
    Xid xid_;
    bool is_in_call_ = false;
};

}  // namespace quoin::simulation
