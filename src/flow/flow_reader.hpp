// Reads one flow from its part of a file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "flow/flow.hpp"

namespace quoin::flow {

std::span<const std::string_view> flow_keys();

/// `path` is the file's. It goes on after a mistake, to find more. If it has added any, the flow
/// must not be run.
Flow read_flow(const document::Fields& fields, const std::string& path,
               std::vector<document::Mistake>& mistakes);

}  // namespace quoin::flow
