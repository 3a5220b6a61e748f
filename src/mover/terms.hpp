// The terms on which two queue managers run a channel. These only decide: they change nothing.
#pragma once

#include <cstdint>

#include "mover/trouble.hpp"
#include "objects/definition.hpp"
#include "wire/control.hpp"

namespace quoin::mover {

/// What this end would choose.
wire::InitialData own_terms(const objects::Definition& channel, const objects::Definition& manager);

/// Terms that suit both ends, under this end's name. Their objections and refusals say where they
/// differ from `theirs`.
Checked<wire::InitialData> compromise(const wire::InitialData& ours,
                                      const wire::InitialData& theirs);

constexpr bool changes_nothing(const wire::InitialData& answer) {
    return answer.objections == 0 && answer.refused == 0;
}

constexpr bool has_fast_messages(const wire::InitialData& terms) {
    return (terms.capabilities & wire::capability::fast_messages) != 0;
}

/// Whether they are a CLUSSDR's or a CLUSRCVR's. Only Quoin says so.
constexpr bool are_of_cluster(const wire::InitialData& terms) {
    return wire::is_quoin(terms.product) &&
           (terms.capabilities & wire::capability::clustering) != 0;
}

constexpr std::int32_t number_after(std::int32_t sequence_number, const wire::InitialData& terms) {
    return sequence_number >= terms.sequence_wrap ? 1 : sequence_number + 1;
}

}  // namespace quoin::mover
