// A message's descriptor and properties, as the headers and parameters of the messaging API. Pure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "message/descriptor.hpp"
#include "message/properties.hpp"
#include "rest/problem.hpp"

namespace quoin::rest {

inline constexpr std::int32_t utf8 = 1208;

/// All of a message but its text.
struct Envelope {
    message::Descriptor descriptor;
    message::PropertySet properties;
};

/// Which messages a request asks for.
struct Choice {
    MessageId message_id;
    CorrelationId correlation_id;
    /// A message selector, or empty.
    std::string selection;
};

// `version` is that of the API. From 3 on, an identifier starts with `ID:`, and a correlation
// identifier that does not is a text of the application's own.

Checked<Envelope> read_envelope(const http::Request& request, int version);
Checked<Choice> read_choice(const http::Request& request, int version);

/// A whole number from 0 to `most`. `name` is for the error.
Checked<std::int32_t> read_number(std::string_view text, std::string_view name, std::int32_t most);

std::vector<http::Field> headers_of(const Envelope& envelope, int version);
std::string text_of(const MessageId& identifier, int version);
std::optional<std::string> correlation_of(const Envelope& envelope, int version);

}  // namespace quoin::rest
