// `strmqcsv`, `endmqcsv` and `dspmqcsv`: start, end and show the command server.
#pragma once

#include <memory>

#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

std::unique_ptr<Subcommand> make_strmqcsv();
std::unique_ptr<Subcommand> make_endmqcsv();
std::unique_ptr<Subcommand> make_dspmqcsv();

}  // namespace quoin::cli
