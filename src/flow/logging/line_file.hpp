// A file of lines, to which any number of threads and processes append, each through its own
// object.
#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

#include "net/descriptor.hpp"

namespace quoin::flow {

/// Whatever goes wrong throws Outage.
class LineFile {
public:
    /// Makes the file if it is missing, but not its folder.
    LineFile(std::string path, bool is_synced);

    /// Writes all of a line, with its end, or else none of it. If the file has been renamed or
    /// removed, the line goes to whatever has its name now.
    void append(std::string_view line);

private:
    void open();
    [[nodiscard]] bool is_rotated() const;
    void append_in_turn(std::string_view line);
    [[nodiscard]] bool ends_within_line(off_t size) const;
    void write_all(std::string_view bytes) const;
    void sync_folder() const;
    [[noreturn]] void give_up(std::string_view action) const;

    std::string path_;
    bool is_synced_;
    net::Descriptor file_;
    /// Not valid unless it is a regular file that may be read.
    net::Descriptor reader_;
    struct stat opened_{};
};

}  // namespace quoin::flow
