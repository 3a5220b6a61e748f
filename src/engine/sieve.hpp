// A handle's selector, and what it has found out about the messages on its queue. It examines a
// message once, and again only after a backout.
#pragma once

#include <cstddef>
#include <memory>

#include "engine/core.hpp"
#include "engine/requests.hpp"
#include "engine/search_memory.hpp"
#include "message/selector/selector.hpp"

namespace quoin::engine {

class Sieve {
public:
    /// How many messages a search may examine before other work gets a turn.
    static constexpr std::size_t allowance = 256;
    /// A long message may be all properties, so it counts once more for each so many bytes.
    static constexpr std::size_t bytes_per_message = 4096;

    /// For the SelectionString of an open. Null if that is blank.
    static Outcome<std::unique_ptr<Sieve>> for_open(const ObjectReference& object,
                                                    OpenOptions options);

    explicit Sieve(message::Selector selector);

    /// Adds the identifiers that the selector insists on, so that indexes and waiters can use them.
    [[nodiscard]] Filter narrowed(Filter filter) const;

    /// The first live message after `after` that neither the filter nor the selector refuses, or
    /// null. It is unexamined if its content is not in memory, or `remaining` has run out.
    const store::Message* find(Core& core, Queue& queue, const Filter& filter, Rank after,
                               std::size_t& remaining);

    [[nodiscard]] bool has_accepted(const store::Message& message) const {
        return accepted_.contains(message);
    }

    /// For a message that `find` has just left unexamined. Says whether it is accepted.
    bool examine(const Core& core, const Queue& queue, const store::Message& message,
                 const store::Content& content);

private:
    message::Selector selector_;
    message::Selector::Identifiers required_;
    MessageSet accepted_;
    RefusedStretches refused_;
};

}  // namespace quoin::engine
