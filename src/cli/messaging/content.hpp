// A message's data as the tools show it: its properties, and the body that follows them. Pure.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <cmqc.h>

#include "cli/messaging/reader.hpp"
#include "message/headers.hpp"
#include "message/properties.hpp"

namespace quoin::cli {

class Content {
public:
    /// It points into the message's data.
    explicit Content(const Message& message);

    /// What follows any MQRFH2 headers. From one that is malformed onwards, everything counts.
    [[nodiscard]] std::string_view body() const { return body_; }

    /// How the body is to be read.
    [[nodiscard]] const message::Representation& representation() const { return representation_; }

    /// None if they are malformed. They are parsed on each call.
    [[nodiscard]] message::PropertySet properties() const;

    /// That of a publication.
    [[nodiscard]] std::optional<std::string> topic() const;

    /// After a failure, the body is as it was from the part that the refusal names.
    Outcome<void> convert_to_utf8();

private:
    message::Representation first_;
    std::string_view headed_data_;
    message::Representation representation_;
    std::string_view body_;
    SharedBytes converted_;
};

/// Reads each `NAME=TEXT` or `NAME:TYPE=VALUE` of a command line.
Result<void> read_properties(std::span<const std::string> typed, message::PropertySet& properties);

/// The data with the properties in its headers, which the descriptor is changed to describe.
Outcome<Bytes> with_properties(const message::PropertySet& properties, MQMD& descriptor,
                               std::string_view data);

/// The reverse. Unlike a Content's body, it keeps what else an MQRFH2 holds.
Bytes without_properties(MQMD& descriptor, std::string_view data);

}  // namespace quoin::cli
