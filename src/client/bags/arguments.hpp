// Checks of an application's pointers and lengths, which the files of C symbols share.
#pragma once

#include <span>

#include <cmqc.h>

#include "base/result.hpp"
#include "client/channel.hpp"

namespace quoin::client::bags {

template <typename Element>
Outcome<std::span<Element>> buffer_from(MQLONG length, Element* start) {
    if (length < 0) {
        return refuse(Reason::buffer_length_error, "BufferLength is negative");
    }
    if (length > 0 && start == nullptr) {
        return refuse(Reason::buffer_error, "the buffer is a null pointer");
    }
    return std::span{start, static_cast<std::size_t>(length)};
}

inline tl::unexpected<Refusal> null_output(Reason reason, const char* parameter) {
    return refuse(reason, std::string{"the place for "} + parameter + " is a null pointer");
}

inline Verdict verdict_of(const Outcome<void>& outcome) {
    return outcome ? Verdict{} : Verdict{failure_of(outcome)};
}

inline Verdict warning(Reason reason) {
    Verdict verdict;
    verdict.completion = MQCC_WARNING;
    verdict.reason = reason;
    return verdict;
}

}  // namespace quoin::client::bags
