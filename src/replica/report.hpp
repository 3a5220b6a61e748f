// How a group stands, as one replica knows it. Only the leader's word is definitive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace quoin::replica {

enum class Role : std::uint8_t { unknown, replica, active };

/// In IBM's words, such as `Active`.
std::string_view word_for(Role role);

struct InstanceReport {
    std::string name;
    /// Whoever runs the replica fills it in.
    std::string address = {};
    Role role = Role::unknown;
    /// Whether it has a link to the replica that reports, and to the leader.
    bool is_linked = false;
    bool is_linked_to_leader = false;
    /// Whether it has a vote, and could take over.
    bool is_in_sync = false;
    /// How much it lacks. Only a leader knows.
    std::uint64_t backlog_bytes = 0;

    [[nodiscard]] std::uint64_t backlog_kibibytes() const { return (backlog_bytes + 1023) / 1024; }

    static auto fields(auto& self) {
        return std::tie(self.name, self.address, self.role, self.is_linked,
                        self.is_linked_to_leader, self.is_in_sync, self.backlog_bytes);
    }
};

struct Report {
    std::string name;
    std::uint64_t term = 0;
    bool has_leader = false;
    /// What this replica is waiting for, if anything.
    std::string remark;
    /// In order of name. This one is among them.
    std::vector<InstanceReport> instances;

    [[nodiscard]] const InstanceReport& own() const;
    [[nodiscard]] std::size_t in_sync_count() const;

    static auto fields(auto& self) {
        return std::tie(self.name, self.term, self.has_leader, self.remark, self.instances);
    }
};

/// Lines for `quoin status`.
std::string describe(const Report& report);

}  // namespace quoin::replica
