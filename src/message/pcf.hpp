// Programmable command formats: the messages of commands, their replies, events and statistics.
// One is a header and a list of typed parameters, some of which may be groups of further ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <cmqcfc.h>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace quoin::message::pcf {

/// How many groups may lie one inside another.
inline constexpr std::size_t deepest_nesting = 32;

/// Empty strings in a list take no bytes, so only this keeps a short message from filling memory.
inline constexpr std::size_t most_empty_strings = 65'536;

/// Characters as they were sent, padding included. MQCCSI_DEFAULT means the message's own CCSID.
struct Text {
    std::string characters;
    std::int32_t ccsid = MQCCSI_DEFAULT;

    friend bool operator==(const Text&, const Text&) = default;
};

/// Encoding pads each string with blanks to the length of the longest.
struct TextList {
    std::vector<std::string> strings;
    std::int32_t ccsid = MQCCSI_DEFAULT;

    friend bool operator==(const TextList&, const TextList&) = default;
};

template <typename Operand>
struct Filter {
    /// An MQCFOP_ constant.
    std::int32_t comparison = 0;
    Operand operand{};

    friend bool operator==(const Filter&, const Filter&) = default;
};

struct Parameter;

struct Group {
    std::vector<Parameter> members;

    friend bool operator==(const Group&, const Group&);
};

using Value = std::variant<std::int32_t, std::int64_t, Text, Bytes, std::vector<std::int32_t>,
                           std::vector<std::int64_t>, TextList, Filter<std::int32_t>, Filter<Text>,
                           Filter<Bytes>, Group>;

struct Parameter {
    std::int32_t selector = 0;
    Value value;

    friend bool operator==(const Parameter&, const Parameter&) = default;
};

inline bool operator==(const Group& left, const Group& right) {
    return left.members == right.members;
}

/// An MQCFH, without the length and the count, which follow from the rest.
struct Header {
    std::int32_t type = MQCFT_COMMAND;
    std::int32_t version = MQCFH_VERSION_1;
    std::int32_t command = MQCMD_NONE;
    std::int32_t sequence_number = 1;
    std::int32_t control = MQCFC_LAST;
    std::int32_t completion = MQCC_OK;
    std::int32_t reason = MQRC_NONE;

    friend bool operator==(const Header&, const Header&) = default;
};

struct Message {
    Header header;
    std::vector<Parameter> parameters;

    friend bool operator==(const Message&, const Message&) = default;
};

/// The lowest version of the header that allows parameters of these types.
std::int32_t version_needed(const std::vector<Parameter>& parameters);

/// In MQENC_NATIVE.
Bytes encode(const Message& message);

/// `encoding` gives the byte order. What follows the last parameter is ignored.
Result<Message> decode(ByteView data, std::int32_t encoding = MQENC_NATIVE);

}  // namespace quoin::message::pcf
