// uses: admin
// A script reads the same whole or a byte at a time, and no statement passes the limits.
#include <algorithm>
#include <cstdint>
#include <iterator>

#include "admin/script.hpp"
#include "base/invariant.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const std::string_view script{reinterpret_cast<const char*>(data), size};
    const std::vector<admin::Statement> whole = admin::read_script(script);
    for (const admin::Statement& statement : whole) {
        invariant(statement.text.size() <= admin::max_command_length &&
                      statement.lines.size() <= admin::max_command_lines,
                  "a statement is within the limits");
    }

    admin::ScriptReader reader;
    std::vector<admin::Statement> pieced;
    for (const char& byte : script) {
        std::ranges::move(reader.read({&byte, 1}), std::back_inserter(pieced));
    }
    std::ranges::move(reader.finish(), std::back_inserter(pieced));
    invariant(pieced == whole, "where the input is cut does not matter");
    return 0;
}
