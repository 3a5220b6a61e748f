// The demonstration's cluster: its members, the MQSC that makes them, and what a newcomer is told.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::cli::demo {

inline constexpr std::size_t member_count = 4;

/// Each member runs this first. A CLUSRCVR with no MCAUSER has an administrator's authority, and
/// any user of the machine can reach its port.
inline constexpr std::string_view precaution =
    "ALTER QLOCAL(SYSTEM.ADMIN.COMMAND.QUEUE) PUT(DISABLED)";

/// A display, and what its answer has once the cluster has formed.
struct Sign {
    std::string_view command;
    std::string text;
};

struct Member {
    std::string_view name;
    std::uint16_t port = 0;
    bool is_full = false;
    std::vector<std::string> commands;
    std::vector<Sign> signs;
};

std::vector<Member> plan_members(const std::array<std::uint16_t, member_count>& ports);

/// Each member, with its commands.
std::string describe_members(const std::vector<Member>& members);

/// What to try. The lines that are indented are for a POSIX shell.
std::string suggest_steps(const std::filesystem::path& root, const std::filesystem::path& programs);

}  // namespace quoin::cli::demo
