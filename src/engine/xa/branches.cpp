#include "engine/xa/branches.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/transit/ledger.hpp"
#include "engine/xa/held_work.hpp"

namespace quoin::engine {
namespace {

constexpr std::string_view branch_prefix = "transaction/";

// Together these add about a megabyte to a checkpoint, which the log's reserve has to spare.
constexpr std::size_t most_branches_on_full_disk = 1000;
constexpr std::size_t most_messages_on_full_disk = 50'000;

/// How long a transaction manager has to come back for a branch whose connections have all closed.
constexpr std::chrono::minutes orphan_lifetime{5};

std::string key_of(const Branch& branch) {
    return fmt::format("{}{}", branch_prefix, branch.record.number);
}

store::Transaction saving(const Branch& branch) {
    Bytes stored;
    Encoder encoder{stored};
    encode(encoder, branch.record);
    store::Transaction transaction;
    transaction.define(key_of(branch), stored);
    return transaction;
}

store::Transaction erasing(const Branch& branch) {
    store::Transaction transaction;
    transaction.undefine(key_of(branch));
    return transaction;
}

}  // namespace

bool Branch::has(Association association) const {
    return std::ranges::count(participants, association, &Participant::association) > 0;
}

Participant* Branch::participant(const ConnectionState& connection) {
    const auto found = std::ranges::find(participants, &connection, &Participant::connection);
    return found == participants.end() ? nullptr : &*found;
}

Result<void> Branches::load() {
    Result<void> loaded;
    core_.store.for_each_definition([&](std::string_view key, ByteView value) {
        if (loaded && key.starts_with(branch_prefix)) {
            loaded = load_record(value);
        }
    });
    return loaded.and_then([this] { return load_messages(); }).map([this] { report_recovered(); });
}

Result<void> Branches::load_record(ByteView stored) {
    Decoder decoder{stored};
    const BranchRecord record = decode_branch_record(decoder);
    if (!decoder.ok() || !record.is_stored() || table_.contains(record.xid)) {
        return fail("the stored record of a prepared transaction is malformed");
    }
    table_.emplace(record.xid, Branch{.record = record, .was_recovered = true});
    return {};
}

Result<void> Branches::load_messages() {
    absl::flat_hash_map<store::Holder, Branch*> holders;
    for (auto& [xid, branch] : table_) {
        if (branch.record.state == BranchState::prepared) {
            holders.emplace(store::Holder{branch.record.number}, &branch);
        }
    }
    absl::flat_hash_map<store::QueueId, QueueReference> queues;
    for (const auto& [name, queue] : core_.directory.queues()) {
        queues.emplace(queue->id, queue);
    }
    std::size_t strays = 0;
    core_.store.for_each_held([&](const store::Message& message, store::Holder holder) {
        if (const auto found = holders.find(holder); found != holders.end()) {
            // The directory has refused any message that has no queue.
            add_recovered(found->second->work, queues.at(message.summary.queue), message);
        } else if (!core_.ledger->holds(holder)) {
            ++strays;
        }
    });
    if (strays > 0) {
        return fail(fmt::format("{} stored messages are held by no prepared transaction", strays));
    }
    return {};
}

void Branches::report_recovered() const {
    const auto decided = std::ranges::count_if(
        table_, [](const auto& entry) { return is_heuristic(entry.second.record.state); });
    if (const auto in_doubt = std::ssize(table_) - decided; in_doubt > 0) {
        core_.diagnostics.warning(fmt::format(
            "Transactions in doubt: {}. Their messages are held until their transaction manager "
            "or rsvmqtrn resolves them; dspmqtrn lists them",
            in_doubt));
    }
    if (decided > 0) {
        core_.diagnostics.information(
            fmt::format("Transactions completed heuristically and not yet forgotten: {}; dspmqtrn "
                        "-h lists them",
                        decided));
    }
}

Branch* Branches::find(const Xid& xid) {
    const auto found = table_.find(xid);
    return found == table_.end() ? nullptr : &found->second;
}

Branch* Branches::find(std::uint64_t number) {
    const auto found = std::ranges::find(
        table_, number, [](const auto& entry) { return entry.second.record.number; });
    return found == table_.end() ? nullptr : &found->second;
}

Branch& Branches::add(const Xid& xid, const Application& application) {
    Branch& branch = table_[xid];
    branch.record = {.number = core_.identifiers->next_number(),
                     .xid = xid,
                     .started_at = core_.runtime.wall_time(),
                     .application = application.name,
                     .user = application.user};
    return branch;
}

void Branches::enlist(Branch& branch, ConnectionState& connection) {
    cancel_limit(branch);
    branch.participants.push_back({&connection, Association::active});
    connection.xa->branches.insert(branch.record.xid);
}

bool Branches::has_room_to_prepare(const Branch& branch) const {
    if (!core_.store.is_full()) {
        return true;
    }
    std::size_t branches = 1;
    std::size_t messages = branch.work.steps().size();
    for (const auto& [xid, other] : table_) {
        if (other.record.is_stored()) {
            ++branches;
            messages += other.work.steps().size();
        }
    }
    return branches <= most_branches_on_full_disk && messages <= most_messages_on_full_disk;
}

void Branches::prepare(Branch& branch, Job done) {
    dismiss_participants(branch);
    branch.record.state = BranchState::prepared;
    branch.record.prepared_at = core_.runtime.wall_time();
    // Even with no persistent message it is stored, so that its outcome is never refused as
    // unknown.
    store::Transaction transaction = saving(branch);
    hold_work(branch.work, store::Holder{branch.record.number}, transaction);
    core_.store.commit(transaction);
    core_.store.when_durable(std::move(done));
}

// Ending work wakes other connections, whose next calls may come at once. So the table is put right
// first.

void Branches::finish(Branch& branch, Decision decision, Job done) {
    UnitOfWork work = take_work(branch);
    if (branch.record.is_stored()) {
        store::Transaction change = erasing(branch);
        erase(branch);
        end_held(std::move(work), decision, std::move(change), std::move(done));
        return;
    }
    erase(branch);
    if (decision == Decision::commit) {
        work.commit(core_, std::move(done));
    } else {
        work.back_out(core_, std::move(done));
    }
}

void Branches::decide_heuristically(Branch& branch, Decision decision, Job done) {
    branch.record.state = decision == Decision::commit ? BranchState::heuristically_committed
                                                       : BranchState::heuristically_rolled_back;
    end_held(take_work(branch), decision, saving(branch), std::move(done));
}

UnitOfWork Branches::take_work(Branch& branch) {
    if (branch.was_recovered) {
        renew_triggers(core_, branch.work);
    }
    return std::exchange(branch.work, {});
}

void Branches::end_held(UnitOfWork work, Decision decision, store::Transaction change, Job done) {
    if (decision == Decision::commit) {
        work.commit(core_, std::move(done), std::move(change));
    } else {
        back_out_held(core_, std::move(work), std::move(change), std::move(done));
    }
}

void Branches::forget(Branch& branch, Job done) {
    core_.store.commit(erasing(branch));
    erase(branch);
    core_.store.when_durable(std::move(done));
}

void Branches::erase(Branch& branch) {
    dismiss_participants(branch);
    table_.erase(table_.find(branch.record.xid));
}

void Branches::abandon(ConnectionState& connection) {
    for (const Xid& xid : std::exchange(connection.xa->branches, {})) {
        Branch& branch = table_.at(xid);
        const bool had_finished = branch.participant(connection)->association == Association::ended;
        std::erase_if(branch.participants,
                      [&](const Participant& other) { return other.connection == &connection; });
        if (connection.is_lost() || !had_finished) {
            branch.doom = "a connection ended in the middle of the transaction";
        }
        if (branch.doom) {
            connection.unit_of_work.absorb(branch.work);
        }
        if (branch.doom && !branch.is_in_use()) {
            erase(branch);
        } else if (branch.participants.empty()) {
            limit_life(branch);
        }
    }
}

void Branches::limit_life(Branch& branch) {
    Runtime& runtime = core_.runtime;
    branch.orphan_timer = runtime.at(runtime.steady_time() + orphan_lifetime, [this, &branch] {
        branch.orphan_timer.reset();
        core_.diagnostics.warning(fmt::format(
            "Backing out transaction {} ({}): its connection closed {} minutes ago, and nobody has "
            "prepared or ended it",
            transaction_name(branch.record.number), describe(branch.record.xid),
            orphan_lifetime.count()));
        finish(branch, Decision::roll_back, [] {});
    });
}

void Branches::cancel_limit(Branch& branch) {
    if (const auto timer = std::exchange(branch.orphan_timer, std::nullopt)) {
        core_.runtime.cancel(*timer);
    }
}

void Branches::dismiss_participants(Branch& branch) {
    cancel_limit(branch);
    for (const Participant& participant : std::exchange(branch.participants, {})) {
        participant.connection->xa->branches.erase(branch.record.xid);
    }
}

}  // namespace quoin::engine
