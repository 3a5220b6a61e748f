// The `for_each` of an aggregation and the `$each` of a map: some elements of a body, or the items
// of an array, each as a body of its own.
#pragma once

#include <cstddef>
#include <functional>

#include "flow/room.hpp"
#include "flow/source.hpp"

namespace quoin::flow {

/// Each is made only when it is asked for, since together they can be far longer than the whole.
struct Parts {
    std::size_t count;
    /// Throws Failure once the copies of elements have used up the room.
    std::function<Body(std::size_t index, Room&)> make;
};

/// Throws Failure.
using Splitter = std::function<Parts(const Body&)>;

/// Takes `{xpath: …}` or `{json: …}`. Throws a Mistake.
Splitter read_splitter(const document::Yaml& value, const Scope& scope);

}  // namespace quoin::flow
