// Who really sent a command. A message's UserIdentifier cannot say: it holds twelve bytes, does not
// tell a client from a local program of the same name, and can be set or passed on. So every
// message on the command queue has its AccountingToken replaced, by a voucher if an application put
// it straight there or a channel delivered it, and otherwise by nothing. The voucher is stored with
// the message:
//
//     u8 form   u8 flags (1: an administrator, 2: the context is its own, 4: a channel)   30 bytes
//
//     form 1    the user's name, padded with zeros
//     form 2    a u64 ticket for a longer name, which is kept only in memory
//
// Engine thread only.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/identifiers.hpp"

namespace quoin::engine {

class IdentifierSource;

inline constexpr std::string_view command_queue_name = "SYSTEM.ADMIN.COMMAND.QUEUE";

struct Sender {
    std::string user;
    bool is_administrator = false;
    /// Whether the message's context was neither set nor passed on.
    bool has_own_context = false;
    /// A channel that ran as `user` brought it, and had the authority to set its UserIdentifier.
    bool is_channel = false;
};

class Vouchers {
public:
    explicit Vouchers(IdentifierSource& identifiers) : identifiers_(identifiers) {}

    [[nodiscard]] AccountingToken issue(const Sender& sender);

    /// Empty if the token is no voucher, or its ticket has lapsed.
    [[nodiscard]] std::optional<Sender> read(const AccountingToken& token) const;

private:
    IdentifierSource& identifiers_;
    /// The latest few thousand. No ticket is ever used twice, even after a restart.
    std::map<std::uint64_t, std::string> long_names_;
};

}  // namespace quoin::engine
