// Where a `log` step writes, if not to a queue.
#pragma once

#include <cstdint>
#include <string>

namespace quoin::flow {

struct LogTarget {
    enum class Kind : std::uint8_t { file, sqlite, odbc };

    Kind kind = Kind::file;
    /// A path, or a data source.
    std::string place;
    std::string table;

    /// Such as `the file audit.log`. It holds no password.
    [[nodiscard]] std::string title() const;
};

}  // namespace quoin::flow
