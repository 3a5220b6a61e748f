// A put's place in a group, and how it is cut up if it is too long for its queue.
#pragma once

#include <cstddef>

#include "engine/core.hpp"
#include "engine/group_progress.hpp"
#include "message/headers.hpp"

namespace quoin::engine {

/// The group fields with which a message of `length` bytes is stored: those that the caller gave,
/// or in logical order those that follow from `progress`.
Outcome<message::GroupPosition> place_in_group(const message::Descriptor& given, std::size_t length,
                                               bool is_logical, const GroupProgress& progress,
                                               IdentifierSource& identifiers);

/// How much of its message a put of `length` bytes stands for, once it has its `place`. A report on
/// a segment may carry less data than that.
std::size_t span_of(const message::GroupPosition& place, std::size_t length);

/// The most that one physical message on the queue may hold.
std::size_t longest_on(const Core& core, const Queue& queue);

/// A message as the one or more physical messages that will lie on its queue.
class Segments {
public:
    /// Refuses a message that is too long, unless it allows segmentation and can be cut to fit.
    /// Each piece leaves room for `headroom` bytes in front of it.
    static Outcome<Segments> cut(const Core& core, const Queue& queue,
                                 const message::Descriptor& descriptor, SharedBytes body,
                                 std::size_t headroom);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t whole_length() const { return body_.size(); }

    /// `whole` is the descriptor that the message would have in one piece.
    [[nodiscard]] message::Descriptor descriptor(message::Descriptor whole,
                                                 std::size_t number) const;
    [[nodiscard]] SharedBytes body(std::size_t number) const;

private:
    [[nodiscard]] std::size_t offset_of(std::size_t number) const;

    SharedBytes body_;
    std::size_t count_ = 1;
    /// The first segment has all of the headers, so its length differs.
    std::size_t first_length_ = 0;
    std::size_t usual_length_ = 0;
    message::Representation payload_;
};

}  // namespace quoin::engine
