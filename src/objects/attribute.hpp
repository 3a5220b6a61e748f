// The one table of object attributes. MQSC, MQINQ and MQSET all work from it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace quoin::objects {

/// An attribute's number: an MQIA_, MQCA_, MQIACH_ or MQCACH_ constant.
using Selector = std::int32_t;

/// Objects of one family share a set of names. The numbers are stored.
enum class Family : std::uint8_t { queue_manager = 1, queue = 2, channel = 3 };

/// Objects of one kind have the same attributes. The numbers are stored.
enum class Kind : std::uint8_t {
    queue_manager = 1,
    local_queue = 2,
    alias_queue = 3,
    remote_queue = 4,
    model_queue = 5,
    server_connection_channel = 6,
};

Family family_of(Kind kind);

/// The kind's MQSC word, such as `QLOCAL`.
std::string_view keyword_of(Kind kind);

struct Attribute {
    std::string_view keyword;
    Selector selector;
    /// The longest text, which is also the width of the field in an MQINQ or MQSET.
    std::size_t length;
    /// Whether MQINQ accepts the selector for this kind of object.
    bool inquirable;
    /// Whether MQSET does.
    bool settable_by_application;
};

/// In the order of a display.
std::span<const Attribute> attributes_of(Kind kind);

/// Null if objects of this kind have no such attribute.
const Attribute* find_attribute(Kind kind, Selector selector);

}  // namespace quoin::objects
