// Reads the displays of what is running: QSTATUS, CHSTATUS, CONN and the rest. Pure.
#pragma once

#include <optional>

#include "admin/mqsc/phrase.hpp"

namespace quoin::admin::mqsc {

/// Empty, with nothing taken, if the phrase is none of them.
std::optional<Display> parse_status_display(Phrase& phrase);

}  // namespace quoin::admin::mqsc
