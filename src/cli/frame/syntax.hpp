// The two ways of reading a command line. Each runs the subcommand, or prints help or an error,
// and returns the exit code. `arguments[0]` is the name by which the command was called.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/result.hpp"
#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

struct Entry {
    std::unique_ptr<Subcommand> subcommand;
    Usage usage;
};

int run_with_quoin_syntax(std::span<const Entry> entries, std::span<char*> arguments);
int run_with_ibm_syntax(const Entry& entry, std::span<char*> arguments);

/// Reads decimal digits: `010` is ten, and `0x10` is an error.
Result<std::int64_t> parse_number(std::string_view text, const Number& number);

}  // namespace quoin::cli
