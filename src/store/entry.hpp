// The unit of the log: a header, and a record whose layout depends on the kind (see records.hpp).
//
//   0          4        8       16     24        25     26
//   | checksum | length | index | term | version | kind | record ...
//
// The checksum covers all that follows it, and goes wherever the entry goes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace quoin::store {

/// The version of everything that the store writes. docs/storage-format.md describes it.
inline constexpr std::uint8_t format_version = 3;

/// Each version only adds to the last, so one log may hold entries of several.
constexpr bool is_readable_version(std::uint8_t version) {
    return version >= 1 && version <= format_version;
}

enum class EntryKind : std::uint8_t {
    /// A new message and the first piece of its content. It is on no queue until a commit says so.
    stage = 1,
    /// A further piece of a staged message.
    piece = 2,
    /// All or part of a list of effects, which happen together or not at all.
    commit = 3,

    // The rest are this machine's housekeeping. They change nothing that an application can see,
    // so they take no index of their own and a replica is never sent them.

    /// A piece again, so that the segment that held it can go.
    moved_piece = 128,
    /// Part of a checkpoint.
    snapshot = 129,
    /// The entries from some position up to this one do not count: see withdrawals.hpp. It has the
    /// number of the last that does.
    withdrawal = 130,
};

constexpr bool is_housekeeping(EntryKind kind) {
    return kind >= EntryKind::moved_piece;
}

/// An entry's place in the history of decisions. The term stays 1 without replication.
struct EntryNumber {
    std::uint64_t index = 0;
    std::uint64_t term = 1;

    /// The number of an entry of `kind` that comes next.
    [[nodiscard]] EntryNumber next(EntryKind kind) const {
        return {is_housekeeping(kind) ? index : index + 1, term};
    }

    friend bool operator==(const EntryNumber&, const EntryNumber&) = default;
};

inline constexpr std::size_t entry_header_size = 26;

/// A record in parts, so that a body need not be copied just to lie beside its heading.
using RecordParts = std::initializer_list<ByteView>;

std::size_t entry_size(RecordParts record);

std::array<std::byte, entry_header_size> entry_header(EntryKind kind, EntryNumber number,
                                                      RecordParts record);

struct Entry {
    EntryKind kind;
    EntryNumber number;
    ByteView record;

    [[nodiscard]] std::size_t size() const { return entry_header_size + record.size(); }
};

/// Reads and checks the entry at the front of `bytes`.
Result<Entry> decode_entry(ByteView bytes);

}  // namespace quoin::store
