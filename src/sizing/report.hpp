// What each pattern costs on one machine: measured by `quoin size measure`, or from a vendor's
// table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace quoin::sizing {

/// What the messages hold. The patterns that read a body take JSON for "not XML".
enum class Content : bool { xml, not_xml };

/// In the name of a pattern whose table has a title of several lines.
inline constexpr std::string_view between_title_lines = " / ";

struct Measurement {
    /// Empty for a table with no title.
    std::string pattern;
    /// Unset if the table does not say.
    std::optional<Content> content;
    /// 0 for a table of one row that does not say.
    std::size_t size = 0;
    bool is_persistent = false;

    /// The most messages a second, and how busy all the machine's cores then were with the flow and
    /// the queue manager. 0 if the table does not say.
    double rate = 0;
    double busy_percent = 0;
    /// For one message. Sizing uses this.
    double cpu_ms = 0;

    // Only a measured report has the next five.

    /// The parts of `cpu_ms`.
    double flow_cpu_ms = 0;
    double queue_manager_cpu_ms = 0;
    /// The steady rate at which `cpu_ms` was measured. A message costs less in a crowd.
    double paced_rate = 0;
    /// For one message at the full `rate`.
    double saturated_cpu_ms = 0;
    /// Of the flow. 0 if the report does not say.
    int instances = 0;

    /// The operating system of one table, in a file that may have several.
    std::string system;
};

/// Each is empty, or 0, if it is not known.
struct Machine {
    std::string processor;
    int cores = 0;
    /// Such as `Linux` and `Debian GNU/Linux 12 (bookworm)`.
    std::string system;
    std::string release;
};

struct Report {
    /// Whether Quoin measured it, so that patterns.hpp knows what its patterns have in common.
    bool is_measured = false;
    Machine machine;
    /// Of Quoin, and the day in ISO 8601.
    std::string version;
    std::string date;
    std::vector<Measurement> measurements;
};

/// The JSON of a measured report. docs/sizing.md has the format.
std::string write_report(const Report& report);

/// What is known of it, on one line.
std::string describe(const Machine& machine);

/// A measured report as a table for people.
std::string tabulate(const Report& report);

/// In bytes.
inline constexpr std::size_t longest_report = 1024 * 1024;

/// Reads either a measured report or a pasted table. `name` is for errors.
Result<Report> read_report(std::string_view bytes, const std::string& name);

}  // namespace quoin::sizing
