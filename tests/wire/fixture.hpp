#pragma once

#include "wire/splitting.hpp"

namespace quoin::wire {

inline Bytes joined(Outgoing& outgoing) {
    Bytes all;
    for (const Outgoing::Part& part : outgoing.parts()) {
        all.insert(all.end(), part.bytes.begin(), part.bytes.end());
    }
    return all;
}

}  // namespace quoin::wire
