// The queue that a URL names.
#pragma once

#include "base/names.hpp"
#include "rest/call.hpp"

namespace quoin::rest {

/// A name that was cut short, at its 48th character or at a NUL, could be another queue's.
inline Checked<QueueName> queue_named(std::string_view name) {
    if (!is_valid_name(name) || name.size() > QueueName::capacity) {
        return bad_request("A queue's name is 1 to 48 of the characters A-Z a-z 0-9 . / _ %");
    }
    return QueueName{name};
}

inline Checked<QueueName> queue_named_by(const Call& call) {
    return queue_named(call.place.name.value_or(""));
}

}  // namespace quoin::rest
