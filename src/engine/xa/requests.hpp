// What a transaction manager asks of a connection, and what it is told.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/xa.hpp"

namespace quoin::engine {

struct XaRequest {
    enum class Verb : std::uint8_t {
        open,
        close,
        start,
        end,
        prepare,
        commit,
        roll_back,
        forget,
        recover,
        complete,
    };

    Verb verb = Verb::open;
    std::uint32_t flags = 0;
    Xid xid;
    /// For `recover`: the most XIDs to return.
    std::int32_t count = 0;
    /// For `end`: the work lacks a message that the application takes it to have.
    bool is_spoiled = false;
};

struct XaAnswer {
    XaCode code = XaCode::ok;
    /// Why, if that belongs in the log.
    std::string explanation;
    std::vector<Xid> recovered;
    /// For an administrator's list, oldest first.
    std::vector<BranchSummary> branches;
};

struct ResolveRequest {
    std::uint64_t number = 0;
    Resolution resolution = Resolution::commit;
    /// Who asks, for the log.
    std::string requester;
};

}  // namespace quoin::engine
