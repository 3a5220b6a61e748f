// A client channel definition table (CCDT), in IBM's JSON format.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "client/destination.hpp"

namespace quoin::client {

struct TableEntry {
    /// Its `tls` has only what the table says. It may have no address.
    ClientChannel channel;
    std::size_t line = 0;
    bool names_exit = false;
};

/// The client connection channels in the bytes of a file, in the file's order.
Result<std::vector<TableEntry>> parse_channel_table(std::string_view bytes);

/// The file that a path or a `file:` URL names.
Result<std::filesystem::path> table_path(std::string_view location);

}  // namespace quoin::client
