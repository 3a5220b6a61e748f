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
    /// Whether each line of a file is on disk before the commit.
    bool is_synced = false;

    // The login for ODBC. The password is read for each new connection, from either place.
    std::string user;
    std::string password_file;
    std::string password_variable;

    /// Such as `the file audit.log`. It holds no password.
    [[nodiscard]] std::string title() const;

    friend bool operator==(const LogTarget&, const LogTarget&) = default;
};

}  // namespace quoin::flow
