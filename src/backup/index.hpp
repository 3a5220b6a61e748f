// The file that makes a folder a backup: it is written last, and lists all the rest.
// docs/backup.md has the layout, which every later release must read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace quoin::backup {

/// One name under a queue manager's folder.
struct Item {
    /// The numbers are stored.
    enum class Kind : std::uint8_t { folder = 1, file = 2, program = 3, link = 4 };

    Kind kind = Kind::file;
    /// Relative, with `/` between its parts.
    std::string path;
    std::uint64_t size = 0;
    std::uint32_t checksum = 0;
    /// What a symbolic link says.
    std::string target;

    [[nodiscard]] bool has_content() const { return kind == Kind::file || kind == Kind::program; }
};

struct Index {
    QueueManagerName name;
    WallTime taken_at;
    /// A folder comes before what it holds.
    std::vector<Item> items;
};

Bytes encode_index(const Index& index);

/// No path in the result leads out of the folder, or through a link.
Result<Index> decode_index(ByteView stored);

}  // namespace quoin::backup
