// What a log says of an entry.
#pragma once

#include <string>
#include <string_view>

#include "flow/job.hpp"

namespace quoin::flow {

struct Wording {
    /// It refers to the entry's body.
    static Wording of(const LogEntry& entry);

    /// The step's text, or else the descriptor and the properties in JSON.
    std::string text;
    /// Empty if the step has a text. In UTF-8, if it is text that can be converted.
    std::string_view body;
};

}  // namespace quoin::flow
