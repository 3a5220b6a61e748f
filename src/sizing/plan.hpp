// What is to be sized: flows, their loads, and the machine that is to carry them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "sizing/quantities.hpp"
#include "sizing/report.hpp"

namespace quoin::sizing {

/// A text that cannot be checked until the reports have been read.
struct Mention {
    std::string text;
    /// What an error starts with: `plan.yaml:4:15` or `--pattern`.
    std::string place;
};

struct MessageKind {
    /// Unset means XML, unless only the other was measured.
    std::optional<Content> content;
    /// Unset means the only size of the flow's patterns, or else 2 kB.
    std::optional<std::size_t> size;
    bool is_persistent = false;
};

/// One flow. It costs its patterns and its sum together.
struct Demand {
    std::string name;
    std::vector<Mention> patterns;
    std::optional<Mention> sum;
    MessageKind message;
    Peak peak;
    std::optional<double> daily;
};

struct Target {
    /// Empty if it does not matter.
    std::string system;
    double max_load_percent = 70;
    /// How many times as fast as the measured processor.
    double cpu_factor = 1;
    std::optional<double> pvu_per_core;
};

/// A measured report, or a vendor's table.
struct SourceFile {
    std::string path;
    /// If not empty, these replace what the file says.
    std::string pattern;
    std::string system;
    /// As in a Mention.
    std::string place;
};

struct Plan {
    Target target;
    std::vector<SourceFile> sources;
    std::vector<Demand> flows;
};

/// An error has a line for each mistake, with its line and column. The paths of sources are
/// made relative to the folder of `path`.
Result<Plan> read_plan(std::string_view yaml, const std::string& path);

}  // namespace quoin::sizing
