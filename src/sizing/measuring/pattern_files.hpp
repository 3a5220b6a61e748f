// The flow with which each pattern is measured.
//
// `compose` relies on two things that they have in common. Each puts one message to a queue at its
// end, also behind a web service. And none changes the size of the message by much.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "sizing/measuring/point.hpp"

namespace quoin::sizing {

inline constexpr const char* pattern_file_name = "pattern.yaml";

// What the flows name, and whoever runs them must know.

inline constexpr std::array warehouse_queues{"NORTH", "SOUTH", "EAST", "WEST"};
inline constexpr const char* ledger_queue = "LEDGER";
inline constexpr const char* pattern_log_stem = "audit";
inline constexpr const char* called_path = "/prices";
std::string called_url(std::uint16_t port);

/// The texts by their names. The flow listens on the port, or calls it, if it does either.
std::map<std::string, std::string> pattern_files(const Point& point, std::uint16_t port);

}  // namespace quoin::sizing
