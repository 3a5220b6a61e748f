// Where and why the text of a command is not MQSC. Plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <tl/expected.hpp>

namespace quoin::admin::mqsc {

/// Offsets into the text of a command: the first byte, and one past the last.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct SyntaxError {
    /// Each has a message id of its own.
    enum class Place : std::uint8_t { parameter, filter, command_name };

    Span span;
    /// Whole sentences. They quote keywords but never a text value, which could be a secret.
    std::string explanation;
    Place place = Place::parameter;
    /// How the command starts, such as `DEFINE QLOCAL( name )`, if that much is known.
    std::string command;
    /// What may follow that, or else the commands that there are.
    std::vector<std::string> choices;
};

template <typename T>
using Parsed = tl::expected<T, SyntaxError>;

inline tl::unexpected<SyntaxError> malformed(Span span, std::string explanation) {
    return tl::unexpected<SyntaxError>{SyntaxError{span, std::move(explanation)}};
}

}  // namespace quoin::admin::mqsc
