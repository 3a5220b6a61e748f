// The files and tables to which one instance of a flow logs. Neither can join the unit of work, so
// an entry is written just before the commit, under a key by which a repeat is known.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "flow/job.hpp"

namespace quoin::flow {

class Logbook {
public:
    /// Opens every target, or throws Outage. The targets outlive it.
    Logbook(const std::string& flow_name, std::span<const LogTarget* const> targets);
    ~Logbook();

    Logbook(const Logbook&) = delete;
    Logbook& operator=(const Logbook&) = delete;

    /// `occasion` is any bytes that differ for any two entries of a flow, and are the same whenever
    /// one is tried again. Throws Outage, or Failure if just this entry is refused.
    void write(const LogEntry& entry, std::string_view occasion);

private:
    struct Books;

    std::unique_ptr<Books> books_;
};

}  // namespace quoin::flow
