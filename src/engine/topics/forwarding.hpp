// Publications that leave for other members of a cluster, and those that come from them.
#pragma once

#include <span>

#include "engine/topics/proxies.hpp"
#include "engine/topics/publication.hpp"
#include "engine/topics/publication_header.hpp"

namespace quoin::engine {

/// Holds a place for a copy on its way to a member. The header's `next` is filled in.
Outcome<void> add_forwarded_copy(Staging& staging, const Publication& publication,
                                 PublicationHeader header, const QueueManagerName& member);

/// The same for the owner of each proxy. One that cannot have its copy is treated as a durable
/// subscription is.
Outcome<void> add_forwarded_copies(Staging& staging, const Publication& publication,
                                   const PublicationHeader& header,
                                   std::span<const Proxy* const> proxies);

/// Whether the handle leads to this queue manager's own SYSTEM.INTER.QMGR.PUBS.
bool takes_forwarded(const Handle& handle);

/// Holds places for the copies of this queue manager's subscriptions, and passes nothing on. `work`
/// is the unit that they will join, or null if they will have their own.
Outcome<void> publish_forwarded(Staging& staging, const message::Descriptor& descriptor,
                                const SharedBytes& body, const UnitOfWork* work);

/// For a refusal of that, in a channel. Publications may be on their way when their topic ceases to
/// be shared, and must not hold up the channel for ever.
Outcome<void> drop_if_unshared(const Core& core, const Refusal& refusal);

}  // namespace quoin::engine
