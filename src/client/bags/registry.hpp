// The process's bag handles. Any thread may call these.
#pragma once

#include "client/bags/bag.hpp"

namespace quoin::client::bags {

/// A bag of the application's, which has its handle until `delete_bag`.
Outcome<MQHBAG> create_bag(MQLONG options);
Outcome<void> delete_bag(MQHBAG handle);

/// A bag for a reply or a group that was received, which has its handle while anything holds it.
BagPointer create_system_bag(MQLONG options);

Outcome<BagPointer> bag_to_read(MQHBAG handle);
/// Refuses a system bag.
Outcome<BagPointer> bag_to_change(MQHBAG handle);

}  // namespace quoin::client::bags
