// How the outcomes at a distribution list's destinations become the answer to one call.
#pragma once

#include "engine/requests.hpp"
#include "wire/calls.hpp"

namespace quoin::channel {

// Each fills in the counts and records, and gives the call's own refusal or warning.
Outcome<Reason> fill_for_list(wire::ObjectDescriptor& object, const engine::Opened& opened);
Outcome<Reason> fill_for_list(wire::PutCall& call, const engine::Accepted& accepted);
Outcome<Reason> fill_for_list(wire::PutOneCall& call, const engine::Accepted& accepted);

}  // namespace quoin::channel
