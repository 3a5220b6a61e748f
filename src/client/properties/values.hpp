// Property values as they lie in an application's memory, and the conversions between their types.
#pragma once

#include "base/result.hpp"
#include "client/properties/character_sets.hpp"
#include "message/properties.hpp"

namespace quoin::client {

/// The arguments of MQSETMP that give the value.
struct GivenValue {
    MQLONG type;
    MQLONG length;
    const void* start;
};

Outcome<message::PropertyValue> read_value(const GivenValue& given, MQLONG ccsid, MQLONG encoding);

/// A string is in UTF-8.
std::string bytes_of_value(const message::PropertyValue& value, MQLONG encoding);

/// As MQIMPO_CONVERT_TYPE does, which never narrows a number.
Outcome<message::PropertyValue> convert_type(const message::PropertyValue& value, MQLONG type);

}  // namespace quoin::client
