// Distribution lists: one handle on several queues, and one put to all of them. Each destination
// succeeds or fails alone, and those that succeed share a unit of work, and so one disk write.
#pragma once

#include <memory>

#include "engine/connection_state.hpp"

namespace quoin::engine {

/// A handle with a place for each destination, even if none could be opened.
Outcome<std::unique_ptr<Handle>> make_list_handle(ConnectionState& connection,
                                                  const ObjectReference& list, OpenOptions options);

/// The result has a usable handle only if some destination was opened.
Outcome<Opened> open_list(ConnectionState& connection, const ObjectReference& list,
                          OpenOptions options);

/// For an MQPUT, whose handle stays while its call lasts.
void put_to_list(Call<Accepted> call, Handle& list, const PutRequest& request);

/// For an MQPUT1, which also tells why a destination could not be opened.
void put_once_to_list(Call<Accepted> call, std::unique_ptr<Handle> list, const PutRequest& request);

}  // namespace quoin::engine
