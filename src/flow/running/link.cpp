#include "flow/running/link.hpp"

#include <algorithm>
#include <utility>

#include "base/names.hpp"
#include "client/administration.hpp"
#include "quoin/extensions.h"

namespace quoin::flow {
namespace {

constexpr MQLONG for_input = MQOO_INPUT_SHARED;
constexpr MQLONG for_output = MQOO_OUTPUT | MQOO_RESOLVE_LOCAL_Q;

/// Adds the queue manager's own words to a refusal.
std::string with_explanation(const kit::Error& error) {
    const std::string explanation = client::last_explanation();
    return error.what() + (explanation.empty() ? "" : ": " + explanation);
}

decltype(auto) explained(const auto& call) {
    try {
        return call();
    } catch (const kit::Error& error) {
        throw Refused{with_explanation(error), error.reason()};
    }
}

MQOD queue_at(const std::string& queue, const std::string& queue_manager) {
    MQOD object = kit::queue_object(queue);
    pad_into(object.ObjectQMgrName, queue_manager);
    return object;
}

/// It points into the text, which the MQI only reads.
MQCHARV text_argument(const std::string& text) {
    return {.VSPtr = const_cast<char*>(text.data()),
            .VSLength = static_cast<MQLONG>(text.size()),
            .VSCCSID = utf8_ccsid};
}

MQGMO options_for_get(MQLONG match, kit::Wait wait = {}) {
    MQGMO options = kit::get_options(MQGMO_SYNCPOINT, wait);
    // A message that is only passed on, or set aside, must stay as it is.
    options.Options = (options.Options & ~MQGMO_CONVERT) | MQGMO_PROPERTIES_FORCE_MQRFH2;
    options.MatchOptions = match;
    return options;
}

/// It was too long for its last queue, so it may be for the next.
void mark_as_joined(MQMD& descriptor) {
    descriptor.MsgFlags &= ~(MQMF_SEGMENT | MQMF_LAST_SEGMENT);
    descriptor.MsgFlags |= MQMF_SEGMENTATION_ALLOWED;
    descriptor.OriginalLength = MQOL_UNDEFINED;
}

}  // namespace

Link::Link(const QueueManagerChoice& choice)
    : connection_(explained([&] { return kit::detail::Link{choice.name, choice.binding}; })) {}

Link::Object& Link::handle_for(const std::string& queue, const std::string& queue_manager,
                               MQLONG options) {
    const auto key = std::tie(queue, queue_manager, options);
    if (const auto found = handles_.find(key); found != handles_.end()) {
        return found->second;
    }
    return handles_.try_emplace(key, connection_.handle, queue_at(queue, queue_manager), options)
        .first->second;
}

std::string Link::open(const QueueUse& use) {
    using Role = QueueUse::Role;
    return explained([&] {
        if (use.role == Role::replies || use.role == Role::state) {
            handle_for(use.name, {}, MQOO_BROWSE);
        }
        const bool is_read =
            use.role == Role::input || use.role == Role::replies || use.role == Role::state;
        if (use.role == Role::state) {
            handle_for(use.name, {}, for_output);
        }
        return handle_for(use.name, use.queue_manager, is_read ? for_input : for_output)
            .resolved_name();
    });
}

void Link::subscribe(const Subscription& subscription, const std::string& queue) {
    explained([&] {
        MQSD wanted = {MQSD_DEFAULT};
        // With no CorrelId of the subscription's own, a publication keeps its publisher's.
        wanted.Options =
            MQSO_CREATE | MQSO_ALTER | MQSO_DURABLE | MQSO_SET_CORREL_ID | MQSO_FAIL_IF_QUIESCING;
        wanted.ObjectString = text_argument(subscription.topic);
        wanted.SubName = text_argument(subscription.name);
        MQHOBJ destination = handle_for(queue, {}, for_input).handle();
        MQHOBJ handle = MQHO_NONE;
        kit::Status status;
        MQSUB(connection_.handle, &wanted, &destination, &handle, &status.completion,
              &status.reason);
        if (status.reason != MQRC_SUBSCRIPTION_IN_USE) {  // Then another process is doing the same.
            status.check("make the subscription", subscription.name);
            MQCLOSE(connection_.handle, &handle, MQCO_KEEP_SUB, &status.completion, &status.reason);
        }
    });
}

std::optional<kit::Message> Link::get(const std::string& queue, const MQGMO& options,
                                      const MQMD& pattern) {
    return explained([&] {
        Object& object = handle_for(queue, {}, for_input);
        std::optional<kit::Message> message = object.get(options, pattern);
        if (message) {
            note_got(object, message->descriptor);
        }
        return message;
    });
}

void Link::note_got(Object& queue, MQMD& descriptor) {
    has_work_ = true;
    if ((descriptor.MsgFlags & MQMF_LAST_SEGMENT) != 0) {
        mark_as_joined(descriptor);
    } else if ((descriptor.MsgFlags & MQMF_SEGMENT) != 0) {
        get_leftover_segments(queue, descriptor);
    }
}

void Link::get_leftover_segments(Object& queue, const MQMD& first) {
    MQGMO options = options_for_get(MQMO_MATCH_GROUP_ID | MQMO_MATCH_MSG_SEQ_NUMBER);
    options.Options &= ~MQGMO_COMPLETE_MSG;
    while (std::optional<kit::Message> segment = queue.get(options, first)) {
        leftovers_.push_back(std::move(*segment));
    }
}

std::optional<kit::Message> Link::get(const std::string& queue, kit::Wait wait) {
    expected_ = {};
    if (got_ahead_) {
        explained([&] { note_got(handle_for(queue, {}, for_input), got_ahead_->descriptor); });
        return std::exchange(got_ahead_, std::nullopt);
    }
    return get(queue, options_for_get(MQMO_NONE, wait), kit::text_descriptor());
}

std::optional<kit::Message> Link::get_by_message_id(const std::string& queue,
                                                    const kit::MessageId& identifier) {
    MQMD pattern = kit::text_descriptor();
    std::ranges::copy(identifier, pattern.MsgId);
    return get(queue, options_for_get(MQMO_MATCH_MSG_ID), pattern);
}

std::optional<kit::Message> Link::get_by_correlation_id(const std::string& queue,
                                                        const kit::MessageId& identifier) {
    MQMD pattern = kit::text_descriptor();
    std::ranges::copy(identifier, pattern.CorrelId);
    return get(queue, options_for_get(MQMO_MATCH_CORREL_ID), pattern);
}

std::optional<kit::Message> Link::get_by_token(const std::string& queue, const Token& token) {
    MQGMO options = options_for_get(MQMO_MATCH_MSG_TOKEN);
    std::ranges::copy(token, options.MsgToken);
    return get(queue, options, kit::text_descriptor());
}

std::optional<Sighting> Link::browse_new(const std::string& queue, kit::Wait wait) {
    MQGMO options = kit::get_options(MQGMO_NO_SYNCPOINT, wait);
    options.Options &= ~(MQGMO_CONVERT | MQGMO_COMPLETE_MSG);
    options.Options |=
        MQGMO_BROWSE_HANDLE | MQGMO_ACCEPT_TRUNCATED_MSG | MQGMO_PROPERTIES_FORCE_MQRFH2;
    return explained([&]() -> std::optional<Sighting> {
        MQMD descriptor = kit::text_descriptor();
        MQLONG length = 0;
        kit::Status status;
        MQGET(connection_.handle, handle_for(queue, {}, MQOO_BROWSE).handle(), &descriptor,
              &options, 0, nullptr, &length, &status.completion, &status.reason);
        if (status.reason == MQRC_NO_MSG_AVAILABLE) {
            return std::nullopt;
        }
        status.check("browse", queue);
        return Sighting{descriptor, kit::array_of(options.MsgToken)};
    });
}

void Link::add_put(kit::detail::Sequence& calls, const Put& address, const kit::Message& message) {
    const MQPMO options =
        kit::put_options(MQPMO_SYNCPOINT | (address.keeps_context ? MQPMO_SET_ALL_CONTEXT : 0));
    has_work_ = true;
    // A queue that a message has chosen is not kept open, or it could never be deleted.
    if (address.choice != Put::Choice::by_flow) {
        calls.put_one(queue_at(address.queue, address.queue_manager), message, options);
        return;
    }
    calls.put(handle_for(address.queue, address.queue_manager,
                         for_output | (address.keeps_context ? MQOO_SET_ALL_CONTEXT : 0)),
              message, options);
}

void Link::put(const Put& address, const kit::Message& message) {
    explained([&] {
        kit::detail::Sequence calls;
        add_put(calls, address, message);
        calls.run(connection_.handle);
    });
}

std::size_t Link::put_together(std::span<const Parcel> parcels, bool commits) {
    kit::detail::Sequence calls;
    try {
        for (const Parcel& parcel : parcels) {
            add_put(calls, *parcel.address, parcel.message);
        }
        if (commits) {
            calls.commit();
        }
        if (commits && expected_.queue != nullptr && !expected_.stop->is_raised()) {
            got_ahead_ =
                calls.run_and_get(connection_.handle, handle_for(*expected_.queue, {}, for_input),
                                  options_for_get(MQMO_NONE, expected_.wait));
        } else {
            calls.run(connection_.handle);
        }
    } catch (const kit::Error& error) {
        if (calls.done() < parcels.size()) {
            return calls.done();
        }
        // If it was the get that was refused, the next will be too.
        if (calls.done() == parcels.size()) {
            throw Refused{with_explanation(error), error.reason()};
        }
    }
    has_work_ &= !commits;
    return parcels.size();
}

void Link::publish(const Publication& publication) {
    MQOD topic = {MQOD_DEFAULT};
    topic.Version = MQOD_VERSION_4;
    topic.ObjectType = MQOT_TOPIC;
    topic.ObjectString = text_argument(publication.topic);
    const MQPMO options =
        kit::put_options(MQPMO_SYNCPOINT | (publication.is_retained ? MQPMO_RETAIN : 0));
    has_work_ = true;
    explained([&] {
        try {
            kit::put_one(connection_.handle, topic, publication.message.pack(), options);
        } catch (const kit::Error& error) {
            throw kit::Error{"publish to " + publication.topic, error.reason()};
        }
    });
}

void Link::commit() {
    if (!std::exchange(has_work_, false)) {
        return;
    }
    explained([&] {
        kit::Status status;
        MQCMIT(connection_.handle, &status.completion, &status.reason);
        if (status.reason == MQRC_CONNECTION_BROKEN) {
            throw InDoubt{"the connection broke during the commit, which may have taken effect"};
        }
        // One that was backed out instead may be a mere warning.
        if (status.completion != MQCC_OK) {
            throw kit::Error{"commit", status.reason};
        }
    });
}

void Link::back_out() {
    has_work_ = false;
    leftovers_.clear();
    // If this fails the connection is lost, which backs out too.
    kit::Status ignored;
    MQBACK(connection_.handle, &ignored.completion, &ignored.reason);
}

void Link::back_out_excused() {
    for (auto each = handles_.begin(); each != handles_.end();) {
        if (std::get<MQLONG>(each->first) == for_input) {
            each->second.close(QUOIN_CO_EXCUSE_BACKOUT);
            each = handles_.erase(each);
        } else {
            ++each;
        }
    }
    back_out();
}

}  // namespace quoin::flow
