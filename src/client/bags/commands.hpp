// What the MQAI knows of PCF commands, so that a program may fill a bag in any order.
#pragma once

#include <array>

#include <cmqc.h>

namespace quoin::client::bags {

struct CommandShape {
    MQLONG command = 0;
    /// The parameters that must come first, in their order, and then zeros.
    std::array<MQLONG, 3> required{};
    /// The list that names the attributes which an inquiry wants, or zero.
    MQLONG attribute_list = 0;
};

/// An unknown command requires nothing and is no inquiry.
CommandShape shape_of(MQLONG command);

/// Whether commands take this parameter as a list even when it has one value.
bool is_always_a_list(MQLONG selector);

}  // namespace quoin::client::bags
