// The words of X/Open's XA interface, by which a transaction manager coordinates a unit of work,
// and what an administrator is told of one. The numbers travel, and are stored.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "base/time.hpp"

namespace quoin {

class Decoder;
class Encoder;

/// Names a branch: one resource manager's part in a global transaction.
struct Xid {
    static constexpr std::size_t longest_part = 64;

    std::int32_t format = 0;
    Bytes global;
    Bytes qualifier;

    /// A format of -1 means no XID at all.
    [[nodiscard]] bool is_valid() const {
        return format != -1 && !global.empty() && global.size() <= longest_part &&
               qualifier.size() <= longest_part;
    }

    friend std::strong_ordering operator<=>(const Xid&, const Xid&) = default;
};

/// `formatID 1, gtrid [6162], bqual [63]`.
std::string describe(const Xid& xid);

namespace xa_flag {
inline constexpr std::uint32_t join = 0x0020'0000;
inline constexpr std::uint32_t end_scan = 0x0080'0000;
inline constexpr std::uint32_t start_scan = 0x0100'0000;
inline constexpr std::uint32_t suspend = 0x0200'0000;
inline constexpr std::uint32_t success = 0x0400'0000;
inline constexpr std::uint32_t resume = 0x0800'0000;
inline constexpr std::uint32_t no_wait = 0x1000'0000;
inline constexpr std::uint32_t fail = 0x2000'0000;
inline constexpr std::uint32_t one_phase = 0x4000'0000;
inline constexpr std::uint32_t asynchronous = 0x8000'0000;
}  // namespace xa_flag

enum class XaCode : std::int32_t {
    ok = 0,
    read_only = 3,
    heuristic_rollback = 6,
    heuristic_commit = 7,
    rolled_back = 100,
    not_asynchronous = -2,
    failed = -3,
    unknown_xid = -4,
    invalid = -5,
    out_of_turn = -6,
    duplicate_xid = -8,
    outside = -9,
};

/// Such as `XAER_NOTA`.
std::string_view name_of(XaCode code);

enum class BranchState : std::uint8_t {
    /// A connection is working on it, or has only suspended its work.
    active = 1,
    /// Its work has ended, and it is not yet prepared.
    idle = 2,
    prepared = 3,
    // An administrator decided these, and the transaction manager has yet to acknowledge that.
    heuristically_committed = 4,
    heuristically_rolled_back = 5,
};

constexpr bool is_heuristic(BranchState state) {
    return state >= BranchState::heuristically_committed;
}

/// What an administrator may do with a branch.
enum class Resolution : std::int32_t { commit = 1, roll_back = 2, forget = 3 };

/// All that is stored of a branch beside its messages.
struct BranchRecord {
    /// An administrator's name for it, which is never used again.
    std::uint64_t number = 0;
    BranchState state = BranchState::active;
    Xid xid;
    WallTime started_at;
    WallTime prepared_at;
    /// Of the connection that started it.
    ApplicationName application;
    UserName user;

    /// Whether it outlasts every connection, and a restart.
    [[nodiscard]] bool is_stored() const { return state >= BranchState::prepared; }
};

void encode(Encoder& encoder, const BranchRecord& record);
BranchRecord decode_branch_record(Decoder& decoder);

/// `0,17`: the halves of the number, as IBM's commands show and take it.
std::string transaction_name(std::uint64_t number);

struct BranchSummary {
    static constexpr std::size_t most_queues = 100;

    BranchRecord record;
    /// Those that it has put to or got from.
    std::vector<QueueName> queues;
};

Bytes encode(const std::vector<BranchSummary>& branches);
std::vector<BranchSummary> decode_branch_summaries(Decoder& decoder);

}  // namespace quoin
