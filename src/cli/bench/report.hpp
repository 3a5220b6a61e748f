// What `quoin bench` prints, in the forms that docs/quoin-bench.md describes.
#pragma once

#include <string>
#include <vector>

#include "cli/bench/run.hpp"

namespace quoin::cli::bench {

struct ChannelAddress {
    std::string channel;
    std::string address;
};

/// Which queue manager is measured, and how it is reached.
struct Subject {
    std::string queue_manager;
    /// None if it is local. Of several, each connection takes the first that answers.
    std::vector<ChannelAddress> channels;
};

Subject subject_of(const Session& session, std::string queue_manager);

/// The lines that are known before the run.
std::string heading(const Subject& subject, const Workload& workload);
std::string figures(const Measurement& measurement);

/// All of both, as one object and a line end.
std::string as_json(const Subject& subject, const Workload& workload,
                    const Measurement& measurement);

}  // namespace quoin::cli::bench
