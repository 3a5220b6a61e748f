// Brings content back into memory, from the log or the scratch file.
// Engine thread only. It reads on the bodies lane.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "store/catalog.hpp"
#include "store/content_cache.hpp"
#include "store/log.hpp"
#include "store/scratch.hpp"

namespace quoin::store {

class Loader {
public:
    using Loaded = Callback<const Outcome<Content>&>;

    Loader(const Surroundings& surroundings, Catalog& catalog, Log& log, Scratch& scratch,
           ContentCache& cache)
        : surroundings_(surroundings),
          catalog_(catalog),
          log_(log),
          scratch_(scratch),
          cache_(cache) {}

    /// See Store::load.
    void load(const Message& wanted, std::span<const Message* const> likely_next, Loaded done);

private:
    /// All that a worker needs to know, since the message may go while it reads.
    struct Read {
        Serial serial;
        std::uint32_t body_size;
        std::vector<Extent> pieces;
        std::optional<Scratch::Slot> slot;
        Outcome<Content> result;
    };
    using Batch = std::shared_ptr<std::vector<Read>>;

    [[nodiscard]] bool is_readable(const Message& message) const;
    Read plan(const Message& message);
    void start(const Batch& batch);
    void finish(Read& read);

    const Surroundings& surroundings_;
    Catalog& catalog_;
    Log& log_;
    Scratch& scratch_;
    ContentCache& cache_;
    /// Every message that is being read, and who is waiting for it.
    absl::flat_hash_map<Serial, std::vector<Loaded>> reading_;
};

}  // namespace quoin::store
