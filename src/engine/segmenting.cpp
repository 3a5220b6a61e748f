#include "engine/segmenting.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::engine {
namespace {

using message::GroupPosition;

constexpr std::int32_t largest_number = 999'999'999;

/// Data is cut at multiples of this, which splits no number and no fixed-width character.
constexpr std::size_t cut_unit = 16;

/// The largest MAXMSGL, less room for the headers that a segment gains on its way to another queue.
constexpr std::size_t longest_segment = 104'857'600 - 4096;

/// A shorter segment gets a copy of its bytes, so that it does not keep the whole message in
/// memory. A longer one is never cached for long, and a copy would add much to the memory that a
/// put takes.
constexpr std::size_t longest_copied = std::size_t{64} << 20U;

/// Each "last" flag implies the plain one.
std::int32_t completed(std::int32_t flags) {
    return flags | ((flags & MQMF_LAST_SEGMENT) != 0 ? MQMF_SEGMENT : 0) |
           ((flags & MQMF_LAST_MSG_IN_GROUP) != 0 ? MQMF_MSG_IN_GROUP : 0);
}

Outcome<GroupPosition> next_in_order(std::int32_t flags, const GroupProgress& progress) {
    constexpr std::int32_t group_flags = MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP;
    if (!progress.is_unfinished()) {
        return GroupPosition{.flags = flags};
    }
    GroupPosition position = progress.next;
    if (progress.is_within_message() &&
        ((flags & MQMF_SEGMENT) == 0 || (flags & group_flags) != (position.flags & group_flags))) {
        return refuse(Reason::incomplete_msg,
                      "the last put left a message unfinished, so this one must be a segment with "
                      "the same group flags; MQMF_LAST_SEGMENT ends the message");
    }
    if (!progress.is_within_message() && (flags & MQMF_MSG_IN_GROUP) == 0) {
        return refuse(Reason::incomplete_group,
                      "the last put left a group unfinished, so this one must be in it; "
                      "MQMF_LAST_MSG_IN_GROUP ends the group");
    }
    position.flags = flags;
    position.original_length = MQOL_UNDEFINED;
    return position;
}

/// Fields that the flags give no meaning take their defaults.
GroupPosition as_given(const GroupPosition& given, std::int32_t flags) {
    return {.id = flags != MQMF_NONE ? given.id : GroupId{},
            .sequence_number = (flags & MQMF_MSG_IN_GROUP) != 0 ? given.sequence_number : 1,
            .offset = (flags & MQMF_SEGMENT) != 0 ? given.offset : 0,
            .flags = flags};
}

Outcome<void> check_position(const GroupPosition& position, std::size_t length) {
    if (position.sequence_number < 1 || position.sequence_number > largest_number) {
        return refuse(Reason::msg_seq_number_error,
                      fmt::format("MsgSeqNumber is {}, and must be from 1 to {}",
                                  position.sequence_number, largest_number));
    }
    if (position.offset < 0 ||
        (position.offset > 0 &&
         static_cast<std::size_t>(position.offset) + length > longest_logical_message)) {
        return refuse(
            Reason::offset_error,
            fmt::format(
                "Offset is {}, and a segment must lie within the first 1 GiB of its message",
                position.offset));
    }
    if (length == 0 && has_next_segment(position.flags)) {
        return refuse(Reason::segment_length_zero, "only a message's last segment may be empty");
    }
    return {};
}

Outcome<void> check_original_length(const message::Descriptor& report, std::int32_t flags,
                                    std::size_t length) {
    // A header, such as a dead letter's, may have been added since the report was made.
    const std::size_t least = std::max<std::size_t>(message::is_header(report.format) ? 0 : length,
                                                    has_next_segment(flags) ? 1 : 0);
    if (std::cmp_less(report.group.original_length, least)) {
        return refuse(
            Reason::original_length_error,
            fmt::format("OriginalLength is {}; a report on a segment must give the length "
                        "of that segment, which here is at least {}",
                        report.group.original_length, least));
    }
    return {};
}

tl::unexpected<Refusal> too_long(const Core& core, const Queue& queue, std::size_t length,
                                 std::string_view why_not_cut) {
    const std::int32_t queue_limit = queue.definition.integer(MQIA_MAX_MSG_LENGTH);
    const bool is_for_queue = std::cmp_greater(length, queue_limit);
    const std::string setting = fmt::format("MAXMSGL({})", length);
    const bool can_raise = length <= longest_segment + 4096;
    const std::string command =
        is_for_queue ? queue.alter_command(setting) : "ALTER QMGR " + setting;
    return refuse(is_for_queue ? Reason::msg_too_big_for_q : Reason::msg_too_big_for_q_mgr,
                  fmt::format("the message has {} bytes {}, and {} has MAXMSGL({}){}", length,
                              why_not_cut, is_for_queue ? queue.name() : "the queue manager",
                              is_for_queue ? queue_limit : core.attribute(MQIA_MAX_MSG_LENGTH),
                              can_raise ? "; raise it with " + command : ""));
}

}  // namespace

Outcome<GroupPosition> place_in_group(const message::Descriptor& given, std::size_t length,
                                      bool is_logical, const GroupProgress& progress,
                                      IdentifierSource& identifiers) {
    const std::int32_t flags = completed(given.group.flags);
    Outcome<GroupPosition> position =
        is_logical ? next_in_order(flags, progress) : as_given(given.group, flags);
    if (!position) {
        return position;
    }
    Outcome<void> valid;
    // A report tells of another message's length. Any other segment tells of its own.
    if (given.type == MQMT_REPORT) {
        position->original_length = given.group.original_length;
        valid = (flags & MQMF_SEGMENT) != 0 ? check_original_length(given, flags, length) : valid;
    } else if ((flags & MQMF_SEGMENT) != 0) {
        position->original_length = static_cast<std::int32_t>(length);
    }
    return valid.and_then([&] { return check_position(*position, span_of(*position, length)); })
        .map([&] {
            if (flags != MQMF_NONE && position->id.is_none()) {
                position->id = {identifiers.next_message_id().bytes};
            }
            return *position;
        });
}

std::size_t span_of(const GroupPosition& place, std::size_t length) {
    return std::max(length, static_cast<std::size_t>(std::max(place.original_length, 0)));
}

std::size_t longest_on(const Core& core, const Queue& queue) {
    return static_cast<std::size_t>(std::min(queue.definition.integer(MQIA_MAX_MSG_LENGTH),
                                             core.attribute(MQIA_MAX_MSG_LENGTH)));
}

Outcome<Segments> Segments::cut(const Core& core, const Queue& queue,
                                const message::Descriptor& descriptor, SharedBytes body,
                                std::size_t headroom) {
    const std::size_t length = body.size();
    const auto refuse_whole = [&](std::string_view why_not_cut) {
        return too_long(
            core, queue, length + headroom,
            fmt::format("{}and {}", headroom > 0 ? "with its MQXQH " : "", why_not_cut));
    };
    const std::size_t limit = longest_on(core, queue);
    Segments segments;
    segments.body_ = std::move(body);
    if (length + headroom <= limit) {
        return segments;
    }
    if ((descriptor.group.flags & MQMF_SEGMENTATION_ALLOWED) == 0) {
        return refuse_whole("does not allow segmentation");
    }
    if (length > longest_logical_message) {
        return refuse_whole("only 1 GiB can be segmented");
    }
    const Result<message::Payload> payload =
        message::find_payload(message::Representation::of(descriptor), segments.body_.view());
    if (!payload) {
        return refuse(Reason::header_error, payload.error().message);
    }
    const std::size_t room = std::min(limit - std::min(limit, headroom), longest_segment);
    if (room < std::max(payload->offset, cut_unit)) {
        return refuse_whole(fmt::format("cannot be cut smaller than {}",
                                        headroom + std::max(payload->offset, cut_unit)));
    }
    segments.payload_ = payload->representation;
    segments.first_length_ = payload->offset + ((room - payload->offset) / cut_unit * cut_unit);
    segments.usual_length_ = room / cut_unit * cut_unit;
    segments.count_ = 2 + ((length - segments.first_length_ - 1) / segments.usual_length_);
    return segments;
}

std::size_t Segments::offset_of(std::size_t number) const {
    if (number == count_) {
        return body_.size();
    }
    return number == 0 ? 0 : first_length_ + ((number - 1) * usual_length_);
}

message::Descriptor Segments::descriptor(message::Descriptor whole, std::size_t number) const {
    if (count_ == 1) {
        return whole;
    }
    GroupPosition& group = whole.group;
    const bool ends_message = number + 1 == count_ && !has_next_segment(group.flags);
    group.flags =
        (group.flags & ~MQMF_LAST_SEGMENT) | MQMF_SEGMENT | (ends_message ? MQMF_LAST_SEGMENT : 0);
    group.offset += static_cast<std::int32_t>(offset_of(number));
    // A report's last piece also stands for the data that the report leaves out.
    const std::size_t end =
        number + 1 == count_ ? span_of(group, body_.size()) : offset_of(number + 1);
    group.original_length = static_cast<std::int32_t>(end - offset_of(number));
    if (number > 0) {
        payload_.apply_to(whole);
    }
    return whole;
}

SharedBytes Segments::body(std::size_t number) const {
    SharedBytes part = body_.slice(offset_of(number), offset_of(number + 1) - offset_of(number));
    return count_ > 1 && part.size() <= longest_copied ? SharedBytes::copy_of(part.view()) : part;
}

}  // namespace quoin::engine
