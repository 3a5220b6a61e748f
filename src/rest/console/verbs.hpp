// The MQI's verbs, with their arguments and results under the MQI's names. Engine thread only.
#pragma once

#include <string_view>

#include "base/callback.hpp"
#include "base/result.hpp"
#include "http/json.hpp"
#include "rest/console/fields.hpp"

namespace quoin::engine {
class Connection;
}

namespace quoin::rest {

struct VerbResult {
    http::Json::Members outputs = {};
    Reason warning = Reason::none;
};

using VerbCall = Callback<engine::Connection&, Callback<Outcome<VerbResult>>>;

/// Reads the arguments, and calls nothing yet.
Checked<VerbCall> prepare_verb(std::string_view verb, Fields fields);

}  // namespace quoin::rest
