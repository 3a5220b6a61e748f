#include "engine/selection.hpp"

#include <utility>

#include <absl/container/btree_map.h>

#include "engine/assembly.hpp"
#include "engine/delivery.hpp"
#include "engine/locks.hpp"
#include "engine/marks.hpp"
#include "engine/option_rules.hpp"
#include "engine/sieve.hpp"

namespace quoin::engine {
namespace {

using store::Grouping;
using store::Message;

const GroupProgress& progress_of(const Handle& handle, GetOptions options) {
    return options.has(browse_options) ? handle.browse_progress : handle.get_progress;
}

bool continues_in_order(const Handle& handle, GetOptions options) {
    return options.has(MQGMO_LOGICAL_ORDER) && progress_of(handle, options).is_unfinished();
}

/// A selector has no say where there is only one message to choose.
bool is_sifted(const Handle& handle, GetOptions options) {
    return handle.sieve && !options.has(under_cursor_options) &&
           !continues_in_order(handle, options);
}

Outcome<Filter> filter_from(const Core& core, const Match& match) {
    const MatchOptions options = match.options;
    if (options.has(~(MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID | MQMO_MATCH_GROUP_ID |
                      MQMO_MATCH_MSG_SEQ_NUMBER | MQMO_MATCH_OFFSET | MQMO_MATCH_MSG_TOKEN))) {
        return refuse(Reason::match_options_error, "MatchOptions has a bit that does not exist");
    }
    const auto if_chosen = [&](std::int32_t option, auto value) {
        return options.has(option) ? std::optional{value} : std::nullopt;
    };
    return Filter{
        .message_id = if_chosen(MQMO_MATCH_MSG_ID, match.message_id).value_or(MessageId{}),
        .correlation_id =
            if_chosen(MQMO_MATCH_CORREL_ID, match.correlation_id).value_or(CorrelationId{}),
        .group_id = if_chosen(MQMO_MATCH_GROUP_ID, match.group_id).value_or(GroupId{}),
        .sequence_number = if_chosen(MQMO_MATCH_MSG_SEQ_NUMBER, match.sequence_number),
        .offset = if_chosen(MQMO_MATCH_OFFSET, match.offset),
        .rank = match.token.is_none() ? std::nullopt
                                      : if_chosen(MQMO_MATCH_MSG_TOKEN, rank_in(core, match.token)),
    };
}

tl::unexpected<Refusal> contradiction() {
    return refuse(
        Reason::match_options_error,
        "MatchOptions ask for something other than the next item in logical order; within "
        "a group, use MQMO_NONE or clear the identifiers");
}

Outcome<void> check_logical_order(const Handle& handle, const GetRequest& request) {
    const GetOptions options = request.options;
    const bool is_logical = options.has(MQGMO_LOGICAL_ORDER);
    if (is_logical && request.options_version < MQGMO_VERSION_2) {
        return refuse(Reason::wrong_gmo_version, "MQGMO_LOGICAL_ORDER needs a version 2 MQGMO");
    }
    if (is_logical && request.descriptor_version < MQMD_VERSION_2) {
        return refuse(Reason::wrong_md_version, "MQGMO_LOGICAL_ORDER needs a version 2 MQMD");
    }
    if (options.has(MQGMO_BROWSE_NEXT) && handle.cursor != Rank::before_all &&
        is_logical != handle.browse_progress.manner.is_logical) {
        return refuse(Reason::inconsistent_browse,
                      "a browse can change to or from logical order only with MQGMO_BROWSE_FIRST");
    }
    return {};
}

class Search {
public:
    Search(Core& core, const Handle& handle, GetOptions options, const Filter& filter)
        : core_(core),
          handle_(handle),
          queue_(*handle.target()),
          options_(options),
          filter_(filter),
          progress_(progress_of(handle, options)),
          after_(options.has(MQGMO_BROWSE_NEXT) ? handle.browse_from : Rank::before_all) {}

    Outcome<Selection> run() {
        if (options_.has(under_cursor_options)) {
            return under_cursor();
        }
        if (continues_in_order(handle_, options_)) {
            return next_in_order();
        }
        return first_in_queue();
    }

private:
    Outcome<Selection> under_cursor() {
        const Message* message = next_visible(Rank::before_all);
        if (message == nullptr) {
            return {};
        }
        if (options_.has(MQGMO_COMPLETE_MSG) && message->summary.place().offset != 0) {
            return refuse(Reason::invalid_msg_under_cursor,
                          "MQGMO_COMPLETE_MSG needs the cursor on a message's first segment");
        }
        return with_segments(*message);
    }

    Outcome<Selection> next_in_order() {
        const message::GroupPosition& next = progress_.next;
        const Grouping place{next.id, next.sequence_number, next.offset};
        if (!filter_.accepts(place)) {
            return contradiction();
        }
        if (options_.has(MQGMO_COMPLETE_MSG) && progress_.is_within_message()) {
            return refuse(Reason::incomplete_msg,
                          "MQGMO_COMPLETE_MSG cannot follow a get of part of a message");
        }
        const Message* message = item_at(place);
        if (message != nullptr && !filter_.accepts(*message)) {
            return contradiction();
        }
        if (message == nullptr || !has_its_segments(*message)) {
            return {};
        }
        return with_segments(*message);
    }

    Selection first_in_queue() {
        const Message* message = next_visible(after_);
        while (message != nullptr && !can_start_with(*message)) {
            message = next_visible(rank_of(*message));
        }
        return message == nullptr ? Selection{} : with_segments(*message);
    }

    // Each of these three leaves out some of what the next one finds. Locks come last because the
    // others remember what they have refused.

    const Message* next_visible(Rank after) {
        const Message* message = next_unmarked(after);
        while (message != nullptr && is_locked_by_another(handle_, *message)) {
            message = next_unmarked(rank_of(*message));
        }
        return message;
    }

    const Message* next_unmarked(Rank after) {
        if (!options_.has(MQGMO_UNMARKED_BROWSE_MSG)) {
            return next_selected(after);
        }
        const Filter widest = handle_.sieve ? handle_.sieve->narrowed({}) : Filter{};
        return handle_.marks->find_unmarked([this](Rank last) { return next_selected(last); },
                                            filter_ == widest, after);
    }

    const Message* next_selected(Rank after) {
        return is_sifted(handle_, options_)
                   ? handle_.sieve->find(core_, queue_, filter_, after, allowance_)
                   : core_.expiry.find_live(queue_, filter_, after);
    }

    bool can_start_with(const Message& message) {
        const Grouping& place = message.summary.place();
        if ((options_.has(MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG) && place.offset != 0) ||
            (options_.has(MQGMO_LOGICAL_ORDER) && place.sequence_number != 1)) {
            return false;
        }
        return has_its_segments(message) && has_its_group(message);
    }

    // What is all available is not asked of the message or group that the handle is part way
    // through, since its first items have been got.

    bool has_its_segments(const Message& message) {
        const Grouping& place = message.summary.place();
        const bool is_under_way = progress_.is_within_message() && place.id == progress_.next.id &&
                                  place.sequence_number == progress_.next.sequence_number;
        const bool is_asked =
            options_.has(MQGMO_COMPLETE_MSG) ||
            (options_.has(MQGMO_ALL_SEGMENTS_AVAILABLE | MQGMO_ALL_MSGS_AVAILABLE) &&
             !is_under_way);
        return !is_asked || (place.flags & MQMF_SEGMENT) == 0 || is_whole(message, Extent::message);
    }

    bool has_its_group(const Message& message) {
        const Grouping& place = message.summary.place();
        const bool is_under_way = progress_.is_unfinished() && place.id == progress_.next.id;
        return !options_.has(MQGMO_ALL_MSGS_AVAILABLE) || is_under_way ||
               (place.flags & MQMF_MSG_IN_GROUP) == 0 || is_whole(message, Extent::group);
    }

    enum class Extent : std::uint8_t { message, group };

    bool is_whole(const Message& member, Extent extent) {
        const Grouping& place = member.summary.place();
        const Grouping start{place.id, extent == Extent::group ? 1 : place.sequence_number};
        if (place.offset == 0 && place.sequence_number == start.sequence_number) {
            return runs_to_end(&member, extent);
        }
        // Each later item would otherwise walk all of the others again.
        const auto [verdict, is_new] =
            verdicts_.try_emplace({start.id, start.sequence_number, extent});
        if (is_new) {
            verdict->second = runs_to_end(item_at(start), extent);
        }
        return verdict->second;
    }

    bool runs_to_end(const Message* item, Extent extent) {
        for (; item != nullptr; item = item_after(*item)) {
            const std::int32_t flags = item->summary.place().flags;
            if (!has_next_segment(flags) &&
                (extent == Extent::message || !has_next_message(flags))) {
                return true;
            }
        }
        return false;
    }

    Selection with_segments(const Message& first) {
        Selection selection{&first};
        while (options_.has(MQGMO_COMPLETE_MSG) &&
               has_next_segment(selection.back()->summary.place().flags)) {
            const Message* next = item_after(*selection.back());
            if (next == nullptr) {
                return {};
            }
            selection.push_back(next);
        }
        return selection;
    }

    const Message* item_at(const Grouping& place, Rank after = Rank::before_all,
                           bool alike = false) {
        if (!now_) {
            now_ = core_.runtime.wall_time();
        }
        const Message* item = queue_.available.item_at(place, *now_, after, alike);
        return item != nullptr && is_locked_by_another(handle_, *item) ? nullptr : item;
    }

    const Message* item_after(const Message& item) {
        const Grouping& place = item.summary.place();
        if (span_of(item) == 0 && has_next_segment(place.flags)) {
            // It would be its own successor.
            return nullptr;
        }
        GroupProgress progress;
        progress.pass({place.id, place.sequence_number, place.offset, place.flags}, span_of(item),
                      {});
        // Reports of any kind show that a segment is accounted for, but only one kind is joined.
        const bool alike =
            has_next_segment(place.flags) && (!place.report || options_.has(MQGMO_COMPLETE_MSG));
        return item_at({place.id, progress.next.sequence_number, progress.next.offset, MQMF_NONE,
                        place.report},
                       rank_of(item), alike);
    }

    Core& core_;
    const Handle& handle_;
    Queue& queue_;
    GetOptions options_;
    const Filter& filter_;
    const GroupProgress& progress_;
    Rank after_;
    std::size_t allowance_ = Sieve::allowance;
    std::optional<WallTime> now_;
    absl::btree_map<std::tuple<GroupId, std::int32_t, Extent>, bool> verdicts_;
};

}  // namespace

Outcome<Filter> filter_for(const Core& core, const Handle& handle, const GetRequest& request) {
    Outcome<Filter> filter = check_logical_order(handle, request).and_then([&] {
        return request.options.has(under_cursor_options) ? Filter{.rank = handle.cursor}
                                                         : filter_from(core, request.match);
    });
    if (filter && is_sifted(handle, request.options)) {
        *filter = handle.sieve->narrowed(*filter);
    }
    return filter;
}

Outcome<Selection> select(Core& core, const Handle& handle, GetOptions options,
                          const Filter& filter) {
    return Search{core, handle, options, filter}.run();
}

bool is_unexamined(const Handle& handle, GetOptions options, const Selection& selection) {
    return is_sifted(handle, options) && !selection.empty() &&
           !handle.sieve->has_accepted(*selection.front());
}

}  // namespace quoin::engine
