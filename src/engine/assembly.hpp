// Gathers the content of what a get has selected. The segments of a message are joined one at a
// time, as each comes from the cache or the disk, so that only one is in memory beside the result.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/requests.hpp"
#include "engine/selection.hpp"
#include "message/headers.hpp"

namespace quoin::engine {

/// A whole message, or one segment, before it is fitted to the application's buffer.
struct Assembled {
    message::Descriptor descriptor;
    /// At least as much as the get can return.
    SharedBytes data;
    std::uint32_t length = 0;
    /// How many of the selected messages it is made of.
    std::size_t parts = 1;
    /// Set if later segments were left out, because their data is to be read differently.
    Reason warning = Reason::none;
    /// For the get's message handle, and no longer in `data`.
    Bytes properties;
};

class Assembly {
public:
    /// Only the headers of a joined message and `wanted` bytes more are gathered. A get that would
    /// remove the rest still reads it, to learn where the message's code page changes.
    Assembly(std::size_t wanted, bool removes_rest)
        : wanted_(wanted), removes_rest_(removes_rest) {}

    /// The message whose content is needed next, or null if there is enough. If the selection is no
    /// longer the one that it began with, it begins again.
    const store::Message* resume(const Selection& selection);

    /// Takes the content that was asked for, and says as `resume` does what is needed next.
    Outcome<const store::Message*> add(const Selection& selection, const store::Content& content);

    Assembled finish(const Selection& selection);

    void reset();

private:
    [[nodiscard]] const store::Message* next_needed(const Selection& selection) const;

    void begin_joining(const Selection& selection, ByteView first_body);
    void join(const store::Message& segment, ByteView body);

    std::size_t wanted_;
    bool removes_rest_;
    absl::InlinedVector<store::Serial, 1> added_;
    Assembled result_;
    message::Representation payload_;
    /// The most to gather, and where the next segment's data belongs.
    std::size_t limit_ = SIZE_MAX;
    std::size_t offset_ = 0;
    Bytes joined_;
};

/// How much of their message these segments stand for. A report may carry less data than that.
std::uint32_t span_of(const store::Message& message);
std::uint64_t span_of(std::span<const store::Message* const> messages);

/// Of their data when joined, with the gaps between reports filled.
std::uint64_t length_of(std::span<const store::Message* const> messages);

}  // namespace quoin::engine
