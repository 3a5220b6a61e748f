#include "client/read_ahead.hpp"

#include <algorithm>

#include "client/channel.hpp"
#include "wire/read_ahead.hpp"

namespace quoin::client {
namespace {

constexpr std::int32_t by_identifiers = MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID;

/// The options that have no bearing on what a message looks like.
constexpr std::int32_t free_to_change = MQGMO_WAIT | MQGMO_ACCEPT_TRUNCATED_MSG |
                                        MQGMO_FAIL_IF_QUIESCING | MQGMO_NO_SYNCPOINT |
                                        MQGMO_SYNCPOINT_IF_PERSISTENT;

bool wants_message_id(const wire::GetCall& request) {
    return (request.options.match & MQMO_MATCH_MSG_ID) != 0 &&
           !request.descriptor.fields.message_id.is_none();
}

bool wants_correlation_id(const wire::GetCall& request) {
    return (request.options.match & MQMO_MATCH_CORREL_ID) != 0 &&
           !request.descriptor.fields.correlation_id.is_none();
}

bool selects(const wire::GetCall& request, const message::Descriptor& held) {
    const message::Descriptor& wanted = request.descriptor.fields;
    return (!wants_message_id(request) || wanted.message_id == held.message_id) &&
           (!wants_correlation_id(request) || wanted.correlation_id == held.correlation_id);
}

bool suits_reading_ahead(const wire::GetOptions& options) {
    return (options.options & wire::not_read_ahead) == 0 && (options.match & ~by_identifiers) == 0;
}

bool has_same_form(const message::Descriptor& one, const message::Descriptor& other) {
    return one.ccsid == other.ccsid && one.encoding == other.encoding;
}

}  // namespace

Outcome<std::optional<ReadAhead::Message>> ReadAhead::get(Channel& channel, std::int32_t handle,
                                                          const wire::GetCall& request) {
    if (is_quiesced_ && !has_any()) {
        return refuse(Reason::hobj_quiesced_no_msgs,
                      "the handle was closed with MQCO_QUIESCE, and all that was read ahead has "
                      "been got: close it again");
    }
    if (has_any()) {
        return check_unchanged(request).map([&] { return take(request); });
    }
    if (!is_worth_trying(request)) {
        return std::nullopt;
    }
    return fetch(channel, handle, request).map([&] { return take(request); });
}

bool ReadAhead::is_worth_trying(const wire::GetCall& request) {
    if (!suits_reading_ahead(request.options) || wants_message_id(request) ||
        wants_correlation_id(request)) {
        return false;
    }
    return std::exchange(gets_until_next_, std::max(gets_until_next_, 1U) - 1) == 0;
}

Outcome<void> ReadAhead::fetch(Channel& channel, std::int32_t handle,
                               const wire::GetCall& request) {
    constexpr std::uint32_t longest_interval = 63;
    // The last message may be as long as all before it, and so may its properties.
    constexpr std::uint32_t longest_batch = wire::largest_message + (3 * wire::read_ahead_size);
    asked_ = request;
    wire::ReadAheadBatch answer;
    Verdict verdict = channel
                          .exchange({wire::SegmentType::read_ahead, handle}, request, answer,
                                    [&] {
                                        batch_.resize(std::min(answer.length, longest_batch));
                                        return MutableByteView{batch_};
                                    })
                          .verdict;
    if (verdict.failed()) {
        return refuse(verdict.reason, std::move(verdict.explanation));
    }
    for (wire::Reader reader{batch_, answer.order}; !reader.at_end();) {
        Message message;
        reader(message.warning, message.reply);
        message.bytes =
            reader.raw(std::size_t{message.reply.options.properties_length} + message.reply.length);
        if (!reader.ok()) {
            channel.close();
            return refuse(Reason::connection_broken, "a batch of messages is malformed");
        }
        messages_.push_back(message);
    }
    interval_ = messages_.size() > 1 ? 0 : std::min((2 * interval_) + 1, longest_interval);
    gets_until_next_ = interval_;
    return {};
}

Outcome<void> ReadAhead::check_unchanged(const wire::GetCall& request) const {
    const wire::GetOptions& options = request.options;
    if (!suits_reading_ahead(options)) {
        return refuse(Reason::options_error,
                      "messages have been read ahead on this handle, so a get cannot now be under "
                      "syncpoint or by group: open it with MQOO_NO_READ_AHEAD");
    }
    // Many programs leave the MQMD as the last get has filled it in.
    const message::Descriptor& wanted = request.descriptor.fields;
    const bool has_same_target = (options.options & MQGMO_CONVERT) == 0 ||
                                 has_same_form(wanted, asked_.descriptor.fields) ||
                                 has_same_form(wanted, given_);
    if (!has_same_target || ((options.options ^ asked_.options.options) & ~free_to_change) != 0 ||
        options.version != asked_.options.version ||
        options.properties_length != asked_.options.properties_length ||
        request.descriptor.version != asked_.descriptor.version) {
        return refuse(Reason::options_changed,
                      "messages have been read ahead on this handle with another conversion, other "
                      "property options or other versions of MQMD and MQGMO");
    }
    return {};
}

std::optional<ReadAhead::Message> ReadAhead::take(const wire::GetCall& request) {
    const auto found = std::ranges::find_if(messages_, [&](const Message& held) {
        return selects(request, held.reply.descriptor.fields);
    });
    if (found == messages_.end()) {
        return std::nullopt;
    }
    Message message = *found;
    given_ = message.reply.descriptor.fields;
    wire::GetOptions& options = message.reply.options;
    options.options = request.options.options;
    options.wait_interval = request.options.wait_interval;
    options.match = request.options.match;
    if (message.reply.length > request.length) {
        const bool accepts = (options.options & MQGMO_ACCEPT_TRUNCATED_MSG) != 0;
        message.warning = accepts ? Reason::truncated_msg_accepted : Reason::truncated_msg_failed;
        options.returned_length = static_cast<std::int32_t>(request.length);
    }
    if (message.warning != Reason::truncated_msg_failed) {
        messages_.erase(found);
    }
    return message;
}

void ReadAheadHandles::note_open(std::int32_t handle, const wire::OpenCall& reply) {
    constexpr std::int32_t for_input =
        MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;
    // The queue manager's cursor, or its note of the last message's context, would be out of step.
    constexpr std::int32_t against = MQOO_NO_READ_AHEAD | MQOO_BROWSE | MQOO_SAVE_ALL_CONTEXT;
    if (!is_allowed_ || !reply.extras || (reply.options & for_input) == 0 ||
        (reply.options & against) != 0) {
        return;
    }
    const std::int32_t usual = reply.extras->defaults.read_ahead;
    if (usual == MQREADA_YES || (usual == MQREADA_NO && (reply.options & MQOO_READ_AHEAD) != 0)) {
        handles_.insert_or_assign(handle, ReadAhead{});
    }
}

ReadAhead* ReadAheadHandles::find(std::int32_t handle) {
    const auto found = handles_.find(handle);
    return found == handles_.end() ? nullptr : &found->second;
}

}  // namespace quoin::client
