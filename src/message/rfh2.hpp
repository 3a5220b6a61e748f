// Properties as they travel and are stored: in the folders of MQRFH2 headers, which may lie
// anywhere in the chain at the front of a message's data. Other folders are left as they are.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "message/headers.hpp"
#include "message/properties.hpp"

namespace quoin::message {

/// False for most messages without properties, judging by the descriptor alone. In a segment after
/// the first, the data only continues something, whatever its format says.
bool may_have_properties(const Descriptor& descriptor);

/// Refusals: 2334 for a malformed MQRFH2, and 2421 for a malformed folder of properties. The search
/// ends quietly at any other header that is broken.
Outcome<PropertySet> read_properties(const Representation& first, ByteView data);
Outcome<PropertySet> read_properties(const Descriptor& descriptor, ByteView data);

/// Refuses what `read_properties` would, without building the properties.
Outcome<void> check_properties(const Representation& first, ByteView data);

/// What can be told without parsing the folders.
struct PropertySurvey {
    /// The names of the folders that hold properties.
    std::vector<std::string> folders;
    /// The bytes that those take up.
    std::size_t length = 0;
};

Outcome<PropertySurvey> survey_properties(const Representation& first, ByteView data);

/// New headers for a message. Its data becomes `front`, and then the old from `rest_offset` on.
struct Reheaded {
    /// For the descriptor.
    Representation representation;
    Bytes front;
    std::size_t rest_offset = 0;

    [[nodiscard]] Bytes applied_to(ByteView data) const;
    /// It copies nothing if `front` is empty.
    [[nodiscard]] SharedBytes applied_to(const SharedBytes& data) const;
};

/// Gives a message these properties, in place of any that it has of the same names. They go behind
/// an MQMDE, MQXQH or MQDLH, and in front of all else. Names must pass `is_writable_name`.
Outcome<Reheaded> add_properties(const Representation& first, ByteView data,
                                 const PropertySet& properties);

/// A new MQRFH2 with just these properties, to go in front of any data that `next` describes.
Reheaded prepend_rfh2(const Representation& next, const PropertySet& properties);

struct Separated {
    /// An MQRFH2 that held nothing but properties is gone.
    Reheaded message;
    /// The folders of properties, unparsed, in an MQRFH2 that `lone_rfh2` describes. It is empty if
    /// there were none.
    Bytes properties;
};

/// An MQRFH2 that stands alone, in the library's own form.
constexpr Representation lone_rfh2{Format{MQFMT_RF_HEADER_2}, 1208, MQENC_NATIVE};

Outcome<Separated> remove_properties(const Representation& first, ByteView data);

/// An MQRFH2 of the form `own` that holds just these properties, and describes `next`.
Bytes write_rfh2(const PropertySet& properties, const Representation& own,
                 const Representation& next);

}  // namespace quoin::message
