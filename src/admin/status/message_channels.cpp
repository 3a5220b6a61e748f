// DISPLAY CHSTATUS for the channels between queue managers.
#include "admin/message_channels.hpp"

#include <algorithm>
#include <string>

#include <cmqcfc.h>
#include <cmqxc.h>
#include <fmt/core.h>

#include "admin/host.hpp"
#include "admin/status/channel_fields.hpp"
#include "admin/status/records.hpp"
#include "engine/clustering/channels.hpp"
#include "engine/queue_manager.hpp"
#include "engine/status.hpp"
#include "engine/transit/ledger.hpp"
#include "mover/service.hpp"

namespace quoin::admin::status {
namespace {

using engine::BatchMark;
using mover::State;
using mover::Status;
using objects::Definition;
using objects::Family;

/// A cluster-sender's messages are counted one by one, and IBM MQ stops here too.
constexpr std::int32_t most_counted = 999;

std::vector<Status> statuses(const Context& context) {
    return context.host != nullptr ? context.host->message_channels()->statuses()
                                   : std::vector<Status>{};
}

std::int32_t substate_of(mover::Activity activity) {
    using enum mover::Activity;
    switch (activity) {
            // clang-format off
        case connecting:      return MQCHSSTATE_NET_CONNECTING;
        case resynchronising: return MQCHSSTATE_RESYNCHING;
        case getting:         return MQCHSSTATE_IN_MQGET;
        case sending:         return MQCHSSTATE_SENDING;
        case ending_batch:    return MQCHSSTATE_END_OF_BATCH;
        case receiving:       return MQCHSSTATE_RECEIVING;
        case putting:         return MQCHSSTATE_IN_MQPUT;
        case other:           break;
            // clang-format on
    }
    return MQCHSSTATE_OTHER;
}

/// Scripts read a display as `KEYWORD(value)`, and would find others within a value that had
/// round brackets.
std::string with_square_brackets(std::string text) {
    std::ranges::replace(text, '(', '[');
    std::ranges::replace(text, ')', ']');
    return text;
}

void set_batches(Definition& record, const BatchMark& committed, const BatchMark& current,
                 std::int32_t current_count, bool is_in_doubt) {
    record.set(MQIACH_LAST_SEQ_NUMBER, committed.sequence_number);
    record.set(MQCACH_LAST_LUWID, fmt::format("{:016X}", committed.id));
    record.set(MQIACH_CURRENT_SEQ_NUMBER, current.sequence_number);
    record.set(MQCACH_CURRENT_LUWID, fmt::format("{:016X}", current.id));
    record.set(MQIACH_CURRENT_MSGS, current_count);
    record.set(MQIACH_INDOUBT_STATUS, is_in_doubt ? MQCHIDS_INDOUBT : MQCHIDS_NOT_INDOUBT);
}

void set_traffic(Definition& record, const Status& status) {
    const mover::Counts& counts = status.counts;
    record.set(MQIACH_MSGS, wrapped(counts.messages));
    record.set(MQIACH_BATCHES, wrapped(counts.batches));
    record.set(MQIACH_BUFFERS_RCVD, wrapped(counts.segments_received));
    record.set(MQIACH_BUFFERS_SENT, wrapped(counts.segments_sent));
    record.set(MQIACH_BYTES_RCVD, wrapped(counts.bytes_received));
    record.set(MQIACH_BYTES_SENT, wrapped(counts.bytes_sent));
    set_moment(record, MQCACH_CHANNEL_START_DATE, MQCACH_CHANNEL_START_TIME, status.started);
    set_moment(record, MQCACH_LAST_MSG_DATE, MQCACH_LAST_MSG_TIME, status.last_message);
}

void set_terms(Definition& record, const wire::InitialData& terms) {
    const bool is_fast = (terms.capabilities & wire::capability::fast_messages) != 0;
    set_common_terms(record, terms);
    record.set(MQIACH_BATCH_SIZE, std::int32_t{terms.batch_size});
    record.set(MQIACH_NPM_SPEED, is_fast ? MQNPMS_FAST : MQNPMS_NORMAL);
}

/// Until terms are agreed, those that the channel would offer are shown.
void set_offer(Definition& record, const Context& context) {
    if (const auto channel = find_message_channel(context.queue_manager, record.name())) {
        for (const objects::Selector term :
             {MQIACH_BATCH_SIZE, MQIACH_HB_INTERVAL, MQIACH_NPM_SPEED}) {
            record.set(term, channel->integer(term));
        }
    }
}

void set_sending(Definition& record, const Context& context, const Status& status) {
    const std::string_view name = status.transmission_queue.view();
    record.set(MQCACH_XMIT_Q_NAME, std::string{name});
    record.set(MQIACH_SHORT_RETRIES_LEFT, status.short_retries_left);
    record.set(MQIACH_LONG_RETRIES_LEFT, status.long_retries_left);
    const auto queue = context.queue_manager.describe(Family::queue, name);
    if (queue && queue->kind() == objects::Kind::local_queue) {
        record.set(MQIACH_XMITQ_MSGS_AVAILABLE,
                   status.kind == objects::Kind::cluster_sender_channel
                       ? context.queue_manager.monitor().count_available(
                             name, engine::correlation_of(status.channel), most_counted)
                       : queue->integer(MQIA_CURRENT_Q_DEPTH));
    }
}

Definition record_of(const Context& context, const Status& status) {
    Definition record = idle_record(context, status.channel.view());
    const bool is_at_rest = status.state == State::inactive || status.state == State::retrying ||
                            status.state == State::stopped;
    record.set(MQIACH_CHANNEL_STATUS, status_of(status.state));
    record.set(MQIACH_CHANNEL_SUBSTATE, substate_of(status.activity));
    record.set(MQIACH_MCA_STATUS, is_at_rest ? MQMCAS_STOPPED : MQMCAS_RUNNING);
    record.set(MQIACH_STOP_REQUESTED,
               status.state == State::stopping ? MQCHSR_STOP_REQUESTED : MQCHSR_STOP_NOT_REQUESTED);
    record.set(MQCACH_CONNECTION_NAME, status.connection_name);
    record.set(MQCA_REMOTE_Q_MGR_NAME, std::string{status.partner.view()});
    record.set(MQCACH_MCA_USER_ID, status.user);
    set_batches(record, status.committed, status.current, status.current_count, status.is_in_doubt);
    set_traffic(record, status);
    set_compression(record, status.compression);
    status.terms ? set_terms(record, *status.terms) : set_offer(record, context);
    if (sends_messages(status.kind)) {
        set_sending(record, context, status);
    }
    if (status.peer) {
        record.set(MQCACH_LOCAL_ADDRESS, status.peer->local_address);
    }
    if (status.peer && status.peer->tls) {
        set_encryption(record, *status.peer->tls);
    }
    if (status.last_error) {
        record.set(last_error_selector, with_square_brackets(status.last_error->in_full()));
    }
    return record;
}

/// That of the instance to which the saved state belongs.
State state_of(const engine::SavedChannel& saved, const std::vector<Status>& instances,
               const Context& context) {
    const auto found = std::ranges::find_if(instances, [&](const Status& each) {
        return each.channel == saved.channel &&
               (saved.direction == engine::Direction::sending || each.partner == saved.partner);
    });
    if (found != instances.end()) {
        return found->state;
    }
    return context.queue_manager.stored(Family::channel_status, saved.channel.view()) != nullptr
               ? State::stopped
               : State::inactive;
}

Definition record_of(const Context& context, const engine::SavedChannel& saved, State state) {
    Definition record = idle_record(context, saved.channel.view());
    record.set(MQIACH_CHANNEL_STATUS, status_of(state));
    record.set(MQCACH_CONNECTION_NAME, saved.connection_name);
    record.set(MQCA_REMOTE_Q_MGR_NAME, std::string{saved.partner.view()});
    record.set(MQCACH_XMIT_Q_NAME, std::string{saved.queue.view()});
    const engine::Doubt current = saved.doubt.value_or(engine::Doubt{saved.committed});
    set_batches(record, saved.committed, current.mark, current.message_count,
                saved.doubt.has_value());
    return record;
}

}  // namespace

Records current_message_channels(const Context& context, std::string_view pattern) {
    Records found;
    for (const Status& status : statuses(context)) {
        if (matches(pattern, status.channel.view())) {
            found.push_back(record_of(context, status));
        }
    }
    return found;
}

Records saved_message_channels(const Context& context, std::string_view pattern) {
    const std::vector<Status> instances = statuses(context);
    Records found;
    for (const engine::SavedChannel& saved : context.queue_manager.ledger().all()) {
        // All that an automatic cluster-sender leaves, if it never reached anyone, is a name.
        if (matches(pattern, saved.channel.view()) &&
            find_message_channel(context.queue_manager, saved.channel.view())) {
            found.push_back(record_of(context, saved, state_of(saved, instances, context)));
        }
    }
    return found;
}

}  // namespace quoin::admin::status
