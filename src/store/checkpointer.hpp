// Takes checkpoints, which bound the time of a restart and let old segments go.
//
// A checkpoint restates the catalog in the log itself, one slice to a write, among the ordinary
// entries. So it never stops the queue manager, needs no copy of the catalog, and uses the space
// that the log has reserved. Each slice is true at its own place in the log, which is all that
// recovery needs. Engine thread only.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "store/catalog.hpp"
#include "store/log.hpp"
#include "store/manifest.hpp"

namespace quoin::store {

class Checkpointer {
public:
    Checkpointer(const Surroundings& surroundings, Catalog& catalog, Log& log,
                 const Manifest& manifest, std::unique_ptr<File> manifest_file)
        : surroundings_(surroundings),
          catalog_(catalog),
          log_(log),
          published_(manifest),
          manifest_file_(std::move(manifest_file)) {}

    [[nodiscard]] bool is_busy() const { return busy_; }

    /// The checkpoint from which a restart would begin.
    [[nodiscard]] const Manifest& published() const { return published_; }

    void begin();

private:
    void write_slice();
    // These say whether they reached the end before the slice was full.
    bool add_definitions(Bytes& slice);
    bool add_messages(Bytes& slice);
    void publish();

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;
    Manifest published_;
    std::unique_ptr<File> manifest_file_;

    bool busy_ = false;
    Manifest next_;
    /// Where the next slice starts. No key means that the definitions are done.
    std::optional<std::string> next_key_;
    Serial next_serial_{};
};

}  // namespace quoin::store
