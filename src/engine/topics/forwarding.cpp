#include "engine/topics/forwarding.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/dead_letters.hpp"
#include "engine/opening.hpp"
#include "engine/property_rules.hpp"
#include "engine/put_rules.hpp"
#include "engine/topics/audience.hpp"
#include "engine/topics/publishing.hpp"
#include "engine/topics/topics.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

/// A publication with its header. Any number of them share the data.
struct Parcel {
    Parcel(const Publication& publication, PublicationHeader header)
        : descriptor(publication.descriptor()), body(publication.body()) {
        header.next = std::exchange(descriptor.format, PublicationHeader::format);
        body.front = write_publication_header(header);
    }

    Descriptor descriptor;
    Body body;
};

/// Through a handle, since the put of a queue manager's own message would ignore a delay.
Outcome<void> add_parcel(Staging& staging, const Parcel& parcel, const QueueManagerName& member) {
    return open_for_own_put(staging.core(), QueueName{PublicationHeader::queue_name}, member)
        .and_then([&](const std::unique_ptr<Handle>& handle) {
            return handle->check_not_inhibited(MQIA_INHIBIT_PUT).and_then([&] {
                return staging.add(*handle, parcel.descriptor, parcel.body);
            });
        });
}

Outcome<void> settle_missed_parcel(Staging& staging, const Publication& publication,
                                   const Parcel& parcel, const QueueManagerName& member,
                                   const Refusal& cause) {
    Core& core = staging.core();
    // The records of a member that has left may outlive it, and must not hold publishers up.
    const bool has_left = cause.reason == Reason::unknown_remote_q_mgr;
    const Undelivered undelivered{QueueName{PublicationHeader::queue_name}, member, cause.reason};
    const bool is_disposed_of =
        !has_left && publication.uses_dead_letters() &&
        add_undeliverable(staging, undelivered, parcel.descriptor, parcel.body);
    const std::string missed = fmt::format("queue manager {}", member.view());
    if (!has_left && !is_disposed_of && publication.must_reach(Lifetime::durable)) {
        return publication.refuse_for(missed, cause);
    }
    if (core.topics->cluster.proxies.missing_copies.insert(member).second) {
        publication.log_miss(core, missed, cause, is_disposed_of);
    }
    return {};
}

Outcome<void> check_forwarded(const Core& core, const Forwarded& forwarded) {
    if ((forwarded.descriptor.group.flags & ~MQMF_SEGMENTATION_ALLOWED) != 0) {
        return refuse(Reason::msg_not_allowed_in_group,
                      "a publication cannot be a segment, or in a group");
    }
    if (core.topics->cluster.shared.clusters_of(forwarded.header.topic).empty()) {
        return refuse(Reason::unknown_object_name,
                      "it is a publication on a topic that no cluster shares with this queue "
                      "manager; DISPLAY TCLUSTER(*) shows those that are shared");
    }
    return check_publish_subscribe(core).and_then(
        [&] { return PropertyCheck{}.run(core, forwarded.descriptor, forwarded.body.view()); });
}

Outcome<void> publish_here(Staging& staging, Forwarded forwarded, const UnitOfWork* work) {
    const Core& core = staging.core();
    Topics& topics = *core.topics;
    const PublicationHeader& header = forwarded.header;
    const TopicRules rules = topics.objects.rules_for(header.topic);
    const bool is_belated = header.manner == PublicationHeader::Manner::belated;
    // Whatever order they come in, every member comes to keep the same one.
    const bool retains = header.manner != PublicationHeader::Manner::plain &&
                         header.edition > topics.retained.edition_of(header.topic, work);
    if (rules.is_local(MQIA_SUB_SCOPE) || (is_belated && !retains)) {
        return {};
    }
    Descriptor& descriptor = forwarded.descriptor;
    descriptor.group = {};
    descriptor.expiry = capped(descriptor.expiry, rules.expiry_cap());
    Outcome<Publication> publication = Publication::make(
        core, header.topic, descriptor, forwarded.body, is_belated ? Age::retained : Age::fresh);
    if (!publication) {
        return failure_of(publication);
    }
    Audience audience =
        audience_of(core, header.topic, *publication, final_level, [&](const Subscription& each) {
            return hears_other_members(core, each) && !(is_belated && each.manner.wants_only_new);
        });
    return add_copies(staging, *publication, audience)
        .and_then([&] {
            return !retains
                       ? Outcome<void>{}
                       : retain(staging, header.topic, descriptor, forwarded.body,
                                {header.edition, Stamp::Source::another_member}, work != nullptr);
        })
        .map([&] { count_copies(audience, staging.now()); });
}

}  // namespace

Outcome<void> add_forwarded_copy(Staging& staging, const Publication& publication,
                                 PublicationHeader header, const QueueManagerName& member) {
    return add_parcel(staging, {publication, std::move(header)}, member);
}

Outcome<void> add_forwarded_copies(Staging& staging, const Publication& publication,
                                   const PublicationHeader& header,
                                   std::span<const Proxy* const> proxies) {
    const Parcel parcel{publication, header};
    for (const Proxy* proxy : proxies) {
        const QueueManagerName& member = proxy->owner.name;
        if (const Outcome<void> added = add_parcel(staging, parcel, member)) {
            staging.core().topics->cluster.proxies.missing_copies.erase(member);
        } else if (Outcome<void> settled =
                       settle_missed_parcel(staging, publication, parcel, member, added.error());
                   !settled) {
            return settled;
        }
    }
    return {};
}

Outcome<void> drop_if_unshared(const Core& core, const Refusal& refusal) {
    if (refusal.reason != Reason::unknown_object_name || !dead_letter_queue_of(core).empty()) {
        return tl::unexpected{refusal};
    }
    core.diagnostics.warning(
        fmt::format("A message from another member is discarded, for want of a DEADQ: {}",
                    refusal.explanation));
    return {};
}

bool takes_forwarded(const Handle& handle) {
    return !handle.remote && handle.target() &&
           handle.target()->name() == PublicationHeader::queue_name;
}

Outcome<void> publish_forwarded(Staging& staging, const Descriptor& descriptor,
                                const SharedBytes& body, const UnitOfWork* work) {
    return read_forwarded(descriptor, body).and_then([&](Forwarded&& forwarded) {
        return check_forwarded(staging.core(), forwarded).and_then([&] {
            return publish_here(staging, std::move(forwarded), work);
        });
    });
}

}  // namespace quoin::engine
