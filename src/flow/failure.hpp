// The two ways in which handling a message can end early.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/result.hpp"
#include "quoin/worker.hpp"

namespace quoin::flow {

/// This message cannot be handled. It goes to the error queue, and the flow goes on.
class Failure : public std::runtime_error {
public:
    /// It decides what an HTTP or SOAP caller is told.
    enum class Blame : std::uint8_t { sender, flow, back_end, timeout };

    Failure(Blame whose, const std::string& cause) : std::runtime_error(cause), blame(whose) {}

    [[nodiscard]] int http_status() const {
        constexpr std::array by_blame{400, 500, 502, 504};
        return status != 0 ? status : by_blame.at(static_cast<std::size_t>(blame));
    }

    Blame blame;
    /// Such as `xslt at line 12`. Empty if no step was running.
    std::string step;
    /// The HTTP status that a `fail` step asks for, or 0.
    int status = 0;
};

/// No message could be handled now, as when an output queue is full. This one stays where it is.
using Outage = kit::Outage;

template <typename T>
T value_or_fail(Result<T> result, Failure::Blame blame, std::string_view preamble = {}) {
    if (!result) {
        throw Failure{blame, std::string{preamble} + result.error().message};
    }
    return std::move(*result);
}

}  // namespace quoin::flow
