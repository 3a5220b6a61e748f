// A link's part in the move of its socket to an I/O thread. The link itself stays with the engine.
#pragma once

#include <memory>

#include "base/result.hpp"
#include "wire/compression/compression.hpp"

namespace quoin::channel {

class MobileLink {
public:
    /// Gives up its compression, if it has any. From now on the transport takes and gives whole
    /// segments, and has a backlog for a moment after any long write.
    virtual std::unique_ptr<wire::Compression> move_out() = 0;

    /// What has arrived cannot be expanded. Nothing more will be received.
    virtual void on_malformed(const Error& error) = 0;

protected:
    ~MobileLink() = default;
};

}  // namespace quoin::channel
