// The checks that a put must pass on one handle, and the defaults and identifiers that it gains.
#pragma once

#include "engine/property_rules.hpp"
#include "engine/staging.hpp"

namespace quoin::engine {

/// A put that holds its place in a staging, and needs only room in the store.
struct Admitted {
    GroupProgress::Manner manner;
    std::size_t length = 0;
    Accepted answer;

    /// Once it is staged, the next put through the handle follows it in any group.
    void advance(GroupProgress& progress) const {
        const message::GroupPosition& place = answer.descriptor.group;
        progress.pass(place, span_of(place, length), manner);
    }
};

/// Whether the unit of work has room for it is left to the caller, which may admit more.
Outcome<Admitted> admit(Staging& staging, const ConnectionState& connection, const Handle& handle,
                        PutRequest& request, PropertyCheck& properties);

}  // namespace quoin::engine
