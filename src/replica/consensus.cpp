#include "replica/consensus.hpp"

namespace quoin::replica {

Result<void> check_consensus_library() {
    if (raft_shim() == nullptr) {
        return fail(
            "this build of Quoin cannot replicate, because cowsql/raft 0.22.1 or later was "
            "missing. "
            "Install libraft-dev, from Debian 13 or Debian 12's backports, and build it again");
    }
    return {};
}

Consensus::Consensus(const RaftSetup& setup)
    : server_(raft_shim()->create(&setup), raft_shim()->destroy) {}

Decision Consensus::step(RaftEvent event, std::span<const RaftRun> runs,
                         const Membership* membership) {
    std::vector<RaftMember> members;
    if (membership != nullptr) {
        for (const Member& member : membership->members) {
            members.push_back({member.id, member.is_voter});
        }
    }
    event.milliseconds = milliseconds_;
    event.runs = runs.data();
    event.run_count = static_cast<std::uint32_t>(runs.size());
    event.members = members.data();
    event.member_count = static_cast<std::uint32_t>(members.size());

    standing_ = raft_shim()->step(server_.get(), &event);
    Decision decision{standing_, {}};
    for (std::uint32_t number = 0; number < standing_.message_count; ++number) {
        decision.messages.push_back(raft_shim()->message(server_.get(), number));
    }
    return decision;
}

bool Consensus::pass(std::chrono::milliseconds time) {
    milliseconds_ += static_cast<std::uint64_t>(time.count());
    return milliseconds_ >= standing_.deadline;
}

}  // namespace quoin::replica
