// An application's MQCHARV, whose text lies at `place`: see Versioned::follow.
#pragma once

#include <string_view>

#include <cmqc.h>

#include "base/result.hpp"
#include "wire/structures.hpp"

namespace quoin::client {

/// `error` is the reason for a bad one.
Outcome<wire::VariableString> read_string(const MQCHARV& string, const void* place, Reason error);

/// For an MQCHARV that is only written to. It asks the server for the whole text.
Outcome<wire::VariableString> room_for_string(const MQCHARV& string, const void* place,
                                              Reason error);

/// Sets the length, and copies as much of the end of the text as VSBufSize allows.
void write_string(MQCHARV& string, void* place, std::string_view text);

}  // namespace quoin::client
