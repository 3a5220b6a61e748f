// What `quoin flow test` prints. docs/flows.md describes the JSON.
#pragma once

#include <string>

#include "flow/trial.hpp"

namespace quoin::flow {

/// Of each descriptor it gives only the fields that differ from those of `input`.
document::Json report_on(const Trial& trial, const Flow& flow, const Message& input);

/// The same report, for people.
std::string in_words(const document::Json& report);

}  // namespace quoin::flow
