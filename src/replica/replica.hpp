// One life of one replica of a queue manager. It does no I/O but through the disk and the links.
//
// A life only goes forward. Whatever would need undoing ends it instead: losing the lead,
// withdrawing entries, or taking a copy of the store. The next life recovers from the disk, just as
// after a crash, so there is one way back and every test of crashes tests it.
//
// Engine thread only. All that it is given outlives it, and the runtime stops before it is
// destroyed.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"
#include "replica/report.hpp"
#include "replica/setup.hpp"
#include "store/disk.hpp"

namespace quoin::replica {

class Replica {
public:
    Replica(Setup setup, store::Disk& disk, Runtime& runtime, Diagnostics& log, Links& links,
            Owner& owner);
    ~Replica();

    Replica(const Replica&) = delete;
    Replica& operator=(const Replica&) = delete;

    /// Call this first. It blocks while it recovers the store. If it fails, the runtime must not
    /// run.
    Result<void> start();

    // A peer has one link at a time.
    void on_linked(std::string_view peer);
    void on_unlinked(std::string_view peer);
    void on_frame(std::string_view peer, ByteView bytes);

    /// Whether it leads, and that replica, or with no name any, could take over now.
    [[nodiscard]] Result<void> check_successor(std::string_view name) const;

    /// Ends this life. A leader first hands over, to that replica if it can.
    void resign(std::string successor = {});

    [[nodiscard]] Report report() const;

    /// Null unless it is a member.
    [[nodiscard]] store::Store* store() const;

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace quoin::replica
