// Between a bag and a PCF message.
#pragma once

#include "client/bags/bag.hpp"

namespace quoin::client::bags {

/// The bag's user items behind `header`, in the order and the form that its options allow.
Outcome<Bytes> pack(const Bag& bag, const pcf::Header& header);

/// Replaces the bag's content. Each value of a list becomes an item, and each group a system bag.
Outcome<void> unpack(ByteView data, MQLONG encoding, Bag& bag);

}  // namespace quoin::client::bags
