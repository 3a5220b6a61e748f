// A simulated transaction manager and its operator. They decide the branches that actors have
// prepared, some at once and some only many crashes later, and check which of them are still known.
#pragma once

#include <memory>

#include "engine/connection.hpp"
#include "engine/xa/requests.hpp"
#include "tests/simulation/world.hpp"

namespace quoin::simulation {

class Coordinator {
public:
    explicit Coordinator(World& world) : world_(world), random_(world.rig.random) {}

    /// Makes a call, unless one is in progress. Now and then it drops its connection instead.
    void act();

    [[nodiscard]] bool is_in_call() const { return is_in_call_; }
    void lose_connection();

    /// With no call in progress, settles each branch's doubt by what the queue manager lists.
    void audit(Model::After event);

    /// Returns when no branch is left. Call it straight after an audit.
    void finish_all();

private:
    using Stage = ModelBranch::Stage;

    void connect();
    void advance(const Xid& xid, ModelBranch& branch);
    void decide(const Xid& xid, ModelBranch& branch);
    void acknowledge(const Xid& xid, ModelBranch& branch);
    engine::Completion<engine::XaAnswer> on_answer(const Xid& xid, XaCode expected);
    void settle(ModelBranch& branch, Stage found, Model::After event);

    World& world_;
    Random& random_;
    std::unique_ptr<engine::Connection> connection_;
    bool is_in_call_ = false;
};

}  // namespace quoin::simulation
