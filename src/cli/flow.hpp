// What the subcommands of `quoin flow` share.
#pragma once

#include <optional>
#include <string>

#include "cli/frame/subcommand.hpp"
#include "flow/flow_file.hpp"

namespace quoin::cli {

Option flow_file_option(std::string& path);

/// If there are mistakes, it prints them on standard error and gives nothing.
std::optional<flow::FlowFile> read_flow_file(const std::string& path);

}  // namespace quoin::cli
