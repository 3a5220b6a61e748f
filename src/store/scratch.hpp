// The home of non-persistent content that the cache has no room for: one file, never synced.
//
// Engine thread only. The file is used on the bodies lane alone, so a read always comes before any
// later write to the same slot.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/btree_map.h>

#include "base/result.hpp"
#include "store/message.hpp"
#include "store/room.hpp"
#include "store/surroundings.hpp"

namespace quoin::store {

class Scratch {
public:
    struct Slot {
        std::uint64_t offset;
        std::uint32_t header_size;
        std::uint32_t body_size;
    };

    explicit Scratch(const Surroundings& surroundings) : surroundings_(surroundings) {}

    /// Takes charge of content, unless it already has it.
    void add(Serial serial, Content content);
    void erase(Serial serial);

    /// Content that has not reached the file yet, or null.
    [[nodiscard]] const Content* unwritten(Serial serial) const;
    [[nodiscard]] Slot slot_of(Serial serial) const { return slots_.at(serial); }

    /// Blocks. For the bodies lane.
    Outcome<Content> read(Slot slot);

    /// There is none while too much is waiting to be written.
    Room room();
    [[nodiscard]] std::string failure() const { return failure_.value_or(""); }

private:
    struct Spill {
        Serial serial;
        Slot slot;
        Content content;
    };

    Slot allocate(const Content& content);
    void release(Slot slot);
    void write_next();
    DiskResult<void> write(const std::vector<Spill>& batch);
    void finish_write(const std::vector<Spill>& batch, const DiskResult<void>& result);

    const Surroundings& surroundings_;
    absl::btree_map<Serial, Content> unwritten_;
    std::size_t unwritten_bytes_ = 0;
    absl::btree_map<Serial, Slot> slots_;

    /// Slots are powers of two in size, so that any free one serves any content of its class.
    std::array<std::vector<std::uint64_t>, 64> free_offsets_;
    std::uint64_t file_size_ = 0;
    std::size_t slots_in_use_ = 0;

    bool writing_ = false;
    bool tried_again_ = false;
    std::optional<std::string> failure_;

    std::unique_ptr<File> file_;
};

}  // namespace quoin::store
