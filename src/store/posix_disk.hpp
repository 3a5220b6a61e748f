// A store's folder on a real file system. The only code in the store that makes system calls.
#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "store/disk.hpp"

namespace quoin::store {

/// Makes `folder`, private to its owner, if it is missing; its parent must exist. The caller makes
/// sure that no other process uses the folder.
Result<std::unique_ptr<Disk>> open_posix_disk(const std::string& folder);

/// Opening it changes nothing.
Result<std::unique_ptr<Disk>> open_existing_posix_disk(const std::string& folder);

/// Keeps the process that uses a store from reusing or removing segments. A pin is a lock on the
/// folder, at the offset of the segment's number. So the kernel ends it however its holder ends, it
/// lasts through a restart of the queue manager, and only one who can read the folder can place it.
class Pins {
public:
    virtual ~Pins() = default;

    /// Also those that do not exist yet.
    static Result<std::unique_ptr<Pins>> on_every_segment(const std::string& folder);

    virtual void release(SegmentNumber first, SegmentNumber last) = 0;
};

}  // namespace quoin::store
