// The parts of MQOPEN and MQPUT that are peculiar to topics.
#pragma once

#include <memory>

#include "engine/staging.hpp"

namespace quoin::engine {

struct Stamp;

/// Refuses while the queue manager has PSMODE(DISABLED).
Outcome<void> check_publish_subscribe(const Core& core);

/// `alias` is the queue that was named, if one was, and then `object` names its target.
Outcome<std::unique_ptr<Handle>> open_topic(const Core& core, const ObjectReference& object,
                                            OpenOptions options, QueueReference alias = nullptr);

/// Has the topic's status show a publisher, until its handle is closed.
void note_publisher(const ConnectionState& connection, const Handle& handle);

/// The value that is in force at the topic that the handle has open.
std::int32_t topic_attribute(const Core& core, const Handle& handle, objects::Selector selector);

const std::string& topic_of(const Handle& handle);

/// Holds places for every copy of a publication, whose descriptor has no "as the default" left.
/// Gives a warning, or none.
Outcome<Reason> add_publication(Staging& staging, const ConnectionState& connection,
                                const Handle& handle, const message::Descriptor& descriptor,
                                const PutRequest& request);

/// The same for a message that the queue manager itself publishes.
Outcome<void> add_own_publication(Staging& staging, const Handle& handle,
                                  const message::Descriptor& descriptor, SharedBytes body);

/// Holds a place for the copy that the topic keeps, once the subscriptions have theirs.
Outcome<void> retain(Staging& staging, const std::string& topic,
                     const message::Descriptor& descriptor, const SharedBytes& body, Stamp stamp,
                     bool is_in_syncpoint);

}  // namespace quoin::engine
