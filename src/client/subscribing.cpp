// MQSUB and MQSUBRQ.

#include "client/subscribing.hpp"

#include <cstring>

#include "client/entry.hpp"
#include "client/reconnection/recovery.hpp"
#include "client/variable_strings.hpp"
#include "client/versioned.hpp"
#include "wire/subscription_calls.hpp"

namespace quoin::client {

template <>
struct Traits<MQSD> {
    static constexpr std::string_view name = "MQSD";
    static constexpr Reason error = Reason::sd_error;
    static constexpr MQSD defaults{MQSD_DEFAULT};
    static constexpr std::array lengths{MQSD_LENGTH_1};
};

template <>
struct Traits<MQSRO> {
    static constexpr std::string_view name = "MQSRO";
    static constexpr Reason error = Reason::sro_error;
    static constexpr MQSRO defaults{MQSRO_DEFAULT};
    static constexpr std::array lengths{MQSRO_LENGTH_1};
};

namespace {

using wire::SubscriptionDescriptor;

struct StringField {
    MQCHARV MQSD::* given;
    wire::VariableString SubscriptionDescriptor::* sent;
    Reason error;
};

constexpr StringField input_strings[] = {
    {&MQSD::ObjectString, &SubscriptionDescriptor::object_string, Reason::object_string_error},
    {&MQSD::SubName, &SubscriptionDescriptor::name, Reason::sub_name_error},
    {&MQSD::SubUserData, &SubscriptionDescriptor::user_data, Reason::sub_user_data_error},
    {&MQSD::SelectionString, &SubscriptionDescriptor::selection, Reason::selection_string_error},
};

Outcome<SubscriptionDescriptor> descriptor_from(const Versioned<MQSD>& given) {
    SubscriptionDescriptor sent{
        .options = given.Options,
        .object_name = QueueName{text_in(given.ObjectName)},
        .alternate_user = UserName{text_in(given.AlternateUserId)},
        .expiry = given.SubExpiry,
        .correlation_id = CorrelationId::from(std::as_bytes(std::span{given.SubCorrelId})),
        .priority = given.PubPriority,
        .accounting_token =
            AccountingToken::from(std::as_bytes(std::span{given.PubAccountingToken})),
        .application_data = ShortText<32>{text_in(given.PubApplIdentityData)},
        .level = given.SubLevel};
    for (const StringField& field : input_strings) {
        const MQCHARV& string = given.*field.given;
        Outcome<wire::VariableString> text = read_string(string, given.follow(string), field.error);
        if (!text) {
            return failure_of(text);
        }
        sent.*field.sent = std::move(*text);
    }
    return room_for_string(given.ResObjectString, given.follow(given.ResObjectString),
                           Reason::res_object_string_error)
        .map([&](wire::VariableString room) {
            sent.resolved_object_string = std::move(room);
            return std::move(sent);
        });
}

void fill(Versioned<MQSD>& given, const SubscriptionDescriptor& sent,
          const SubscriptionDescriptor& answer) {
    given.Options = answer.options;
    given.SubExpiry = answer.expiry;
    given.PubPriority = answer.priority;
    given.SubLevel = answer.level;
    std::memcpy(given.SubCorrelId, answer.correlation_id.bytes.data(), sizeof given.SubCorrelId);
    std::memcpy(given.PubAccountingToken, answer.accounting_token.bytes.data(),
                sizeof given.PubAccountingToken);
    if (answer.object_name != sent.object_name) {
        pad_into(given.ObjectName, answer.object_name.view());
    }
    if (answer.application_data != sent.application_data) {
        pad_into(given.PubApplIdentityData, answer.application_data.view());
    }
    // A text that is unchanged may lie in memory that cannot be written.
    for (const StringField& field : input_strings) {
        if (const std::string& text = (answer.*field.sent).text; text != (sent.*field.sent).text) {
            write_string(given.*field.given, given.follow(given.*field.given), text);
        }
    }
    write_string(given.ResObjectString, given.follow(given.ResObjectString),
                 answer.resolved_object_string.text);
    given.write_back();
}

/// The texts may not fit in the first segment, so they are received as a call's data is.
struct SubscribeReply {
    wire::SubscribeCall fields;
    wire::TrailingTexts texts{SubscriptionDescriptor::fixed_size};

    static void layout(wire::Reader& reader, SubscribeReply& self) {
        reader(self.fields.handles);
        SubscriptionDescriptor::transfer_fixed_part(reader, self.fields.descriptor, self.texts);
    }
};

Verdict subscribe(Channel& channel, void* descriptor, MQHOBJ* destination, MQHOBJ* subscription) {
    if (destination == nullptr || subscription == nullptr) {
        return refuse(Reason::hobj_error, "the place for Hobj or Hsub is a null pointer");
    }
    *subscription = MQHO_UNUSABLE_HOBJ;
    auto given = Versioned<MQSD>::read(descriptor);
    auto sent = given.and_then(descriptor_from);
    if (!sent) {
        return failure_of(sent);
    }
    wire::SubscribeCall call{{.destination = *destination}, *sent};
    Reply reply = recovery::subscribe(
        channel, call, [&](MQHOBJ) { return exchange_subscription(channel, call, call); });
    if (!reply.verdict.failed()) {
        *destination = call.handles.destination;
        *subscription = call.handles.subscription;
        fill(*given, *sent, call.descriptor);
    }
    return std::move(reply.verdict);
}

Verdict request_publications(Channel& channel, MQHOBJ subscription, MQLONG action, void* options) {
    MQSRO defaults{MQSRO_DEFAULT};
    auto given = Versioned<MQSRO>::read(options != nullptr ? options : &defaults);
    if (!given) {
        return failure_of(given);
    }
    wire::PublicationRequestCall call{.action = action, .options = given->Options};
    Reply reply = recovery::unrepeatable(channel, subscription, [&](MQHOBJ handle) {
        return channel.exchange({wire::SegmentType::subscription_request, handle}, call, call);
    });
    given->NumPubs = call.publication_count;
    given->write_back();
    return std::move(reply.verdict);
}

}  // namespace

Reply exchange_subscription(Channel& channel, const wire::SubscribeCall& request,
                            wire::SubscribeCall& answer) {
    SubscribeReply arrival;
    Bytes texts;
    Reply reply = channel.exchange({wire::SegmentType::subscribe}, request, arrival, [&] {
        texts.resize(arrival.texts.size());
        return MutableByteView{texts};
    });
    if (!reply.verdict.failed()) {
        wire::Reader reader{texts, wire::native_order};
        arrival.texts.finish(reader);
        answer = std::move(arrival.fields);
    }
    return reply;
}

}  // namespace quoin::client

namespace client = quoin::client;

QUOIN_EXPORT void MQSUB(MQHCONN connection, PMQVOID descriptor, PMQHOBJ destination,
                        PMQHOBJ subscription, PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQSUB", completion, reason}, client::subscribe, descriptor,
                   destination, subscription);
}

QUOIN_EXPORT void MQSUBRQ(MQHCONN connection, MQHOBJ subscription, MQLONG action, PMQVOID options,
                          PMQLONG completion, PMQLONG reason) {
    client::run_on(connection, {"MQSUBRQ", completion, reason}, client::request_publications,
                   subscription, action, options);
}
