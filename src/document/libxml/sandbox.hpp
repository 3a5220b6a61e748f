// Sets libxslt up so that no stylesheet can use a file or the network. For any thread.
#pragma once

#include "base/result.hpp"

namespace quoin::document::libxml {

/// What a stylesheet is called, and so what `document('')` asks for. That gets a copy of the
/// document in the `_private` field of the compiled stylesheet.
constexpr const char* stylesheet_address = "quoin:/stylesheet";

/// It must come before any other use of libxslt, and does its work only once. That changes the
/// environment, so the first stylesheet must be compiled before other threads run.
void prepare_xslt();

/// Loads libexslt, which takes too long for every start of the program.
Result<void> load_exslt();

}  // namespace quoin::document::libxml
