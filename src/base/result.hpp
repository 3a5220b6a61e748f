// The two ways in which a call can fail without a fault of ours.
#pragma once

#include <string>
#include <utility>

#include <tl/expected.hpp>

#include "spec/reason.hpp"

namespace quoin {

/// Something could not be done. The message names the cause, for whoever runs the program.
struct Error {
    std::string message;
};

template <typename T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string message) {
    return tl::unexpected<Error>{Error{std::move(message)}};
}

/// An MQI call was refused. The application gets the reason code. The log gets the explanation:
/// which rule or limit applied, and the command that would change it.
struct Refusal {
    Reason reason;
    /// Empty for an everyday answer that does not belong in a log, such as an empty queue.
    std::string explanation;
};

template <typename T>
using Outcome = tl::expected<T, Refusal>;

inline tl::unexpected<Refusal> refuse(Reason reason, std::string explanation = {}) {
    return tl::unexpected<Refusal>{Refusal{reason, std::move(explanation)}};
}

/// Hands the failure of one call to the caller's caller, whatever their types of success.
template <typename T, typename Failure>
tl::unexpected<Failure> failure_of(const tl::expected<T, Failure>& result) {
    return tl::unexpected<Failure>{result.error()};
}

}  // namespace quoin
