// Makes identifiers that this queue manager has never made before, even across a crash or a clock
// that was set back. It leases a range of numbers from the store, and renews the lease long before
// it runs out, so making one never waits.
#pragma once

#include <cstdint>
#include <string>

#include "base/identifiers.hpp"
#include "base/names.hpp"
#include "base/time.hpp"
#include "store/store.hpp"

namespace quoin::engine {

class IdentifierSource {
public:
    /// Make none until the store says that the first lease is durable.
    IdentifierSource(const QueueManagerName& name, store::Store& store, WallTime now);

    /// In IBM's shape: `AMQ `, twelve characters of the queue manager's name, and a number.
    MessageId next_message_id();
    ConnectionId next_connection_id();

    /// Each is greater than the last.
    std::uint64_t next_number();

    /// Sixteen hexadecimal digits, for the name of a dynamic queue.
    std::string next_name_suffix();

    /// A number that differs for each start of the queue manager.
    [[nodiscard]] std::uint64_t run() const { return first_; }

    /// One that never changes, and differs for a queue manager that is made again.
    [[nodiscard]] std::uint64_t origin() const { return origin_; }

private:
    std::array<std::byte, 24> next(std::string_view tag);
    void renew_lease();

    QueueManagerName name_;
    store::Store& store_;
    std::uint64_t origin_ = 0;
    std::uint64_t first_ = 0;
    std::uint64_t next_ = 0;
    std::uint64_t lease_end_ = 0;
};

}  // namespace quoin::engine
