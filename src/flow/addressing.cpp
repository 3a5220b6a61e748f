#include "flow/addressing.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/names.hpp"

namespace quoin::flow {
namespace {

constexpr std::string_view jms_domain = "mcd.Msd";
constexpr std::string_view jms_correlation = "jms.Cid";
constexpr std::string_view jms_reply_queue = "jms.Rto";

struct JmsCopy {
    std::string_view field;
    std::string_view property;
};

constexpr std::array jms_copies{
    JmsCopy{"CorrelId", jms_correlation},    JmsCopy{"ReplyToQ", jms_reply_queue},
    JmsCopy{"ReplyToQMgr", jms_reply_queue}, JmsCopy{"Persistence", "jms.Dlv"},
    JmsCopy{"Priority", "jms.Pri"},          JmsCopy{"Expiry", "jms.Exp"},
    JmsCopy{"GroupId", "jms.Gid"},           JmsCopy{"MsgSeqNumber", "jms.Seq"},
};

bool is_jms(const Message& message) {
    return message.properties.find(jms_domain) != nullptr;
}

void erase_folder(Message& message, std::string_view prefix) {
    std::erase_if(message.properties.items(),
                  [&](const message::Property& each) { return each.name.starts_with(prefix); });
}

void copy_property(const Message& from, std::string_view name, Message& to) {
    to.properties.erase(name);
    if (const message::PropertyValue* value = from.properties.find(name)) {
        to.properties.set(name, *value);
    }
}

void add_jms_domain(Message& message) {
    if (!is_jms(message)) {
        // JMS takes the first folder to say what kind of message this is.
        message::PropertySet::Items& items = message.properties.items();
        items.insert(items.begin(), {std::string{jms_domain},
                                     std::string{message.is_text() ? "jms_text" : "jms_bytes"}});
    }
}

/// Makes it a message of its own, which asks for no reports and belongs to no group.
void start_afresh(Message& message, MQLONG type, const std::string& reply_queue) {
    MQMD& descriptor = message.descriptor;
    descriptor.MsgType = type;
    descriptor.Report = MQRO_NONE;
    descriptor.Feedback = MQFB_NONE;
    descriptor.MsgFlags &= MQMF_SEGMENTATION_ALLOWED;
    descriptor.MsgSeqNumber = 1;
    pad_into(descriptor.ReplyToQ, reply_queue);
    pad_into(descriptor.ReplyToQMgr, "");
    for (MQBYTE24* identifier : {&descriptor.MsgId, &descriptor.CorrelId, &descriptor.GroupId}) {
        std::ranges::fill(*identifier, 0);
    }
    for (const std::string_view field : {"CorrelId", "ReplyToQ", "GroupId", "MsgSeqNumber"}) {
        forget_jms_copy(message, field);
    }
}

}  // namespace

void address_to(Message& message, const std::string& destination, std::optional<bool> for_jms) {
    if (for_jms == false) {
        message.properties = {};
        return;
    }
    // These told how the message had come here.
    erase_folder(message, "mqps.");
    erase_folder(message, "mqpse.");
    if (for_jms == true) {
        add_jms_domain(message);
    }
    if (is_jms(message)) {
        message.properties.set("jms.Dst", destination);
    }
}

void drop_confirmations(Message& message, const Message& original) {
    message.descriptor.Report &=
        ~(original.descriptor.Report & (MQRO_COA_WITH_FULL_DATA | MQRO_COD_WITH_FULL_DATA));
}

std::string jms_queue(const std::string& queue, const std::string& queue_manager) {
    return "queue://" + queue_manager + '/' + queue;
}

void make_request(Message& message, const std::string& reply_queue) {
    start_afresh(message, MQMT_REQUEST, reply_queue);
}

void make_reply(Message& message, const Message& request, Correlation correlation) {
    const MQMD& asked = request.descriptor;
    MQMD& answer = message.descriptor;
    const auto asks = [&](MQLONG option) { return (asked.Report & option) != 0; };
    start_afresh(message, MQMT_REPLY, "");
    if (correlation == Correlation::correlation_id || asks(MQRO_PASS_CORREL_ID)) {
        std::ranges::copy(asked.CorrelId, answer.CorrelId);
        copy_property(request, jms_correlation, message);
    } else {
        std::ranges::copy(asked.MsgId, answer.CorrelId);
    }
    if (asks(MQRO_PASS_MSG_ID)) {
        std::ranges::copy(asked.MsgId, answer.MsgId);
    }
    if (asks(MQRO_PASS_DISCARD_AND_EXPIRY)) {
        answer.Report = asked.Report & MQRO_DISCARD_MSG;
    } else if (answer.Expiry == asked.Expiry) {  // Any other is one that a step has set.
        answer.Expiry = MQEI_UNLIMITED;
        forget_jms_copy(message, "Expiry");
    }
    if (is_jms(request)) {
        add_jms_domain(message);
    } else {
        erase_folder(message, "mcd.");
        erase_folder(message, "jms.");
    }
}

Message restore_caller(Message reply, const Message& request) {
    const MQMD own = std::exchange(reply.descriptor, request.descriptor);
    std::ranges::copy(own.Format, reply.descriptor.Format);
    reply.descriptor.CodedCharSetId = own.CodedCharSetId;
    reply.descriptor.Encoding = own.Encoding;
    for (const JmsCopy& copy : jms_copies) {
        copy_property(request, copy.property, reply);
    }
    if (is_jms(request)) {
        add_jms_domain(reply);
    }
    return reply;
}

void forget_jms_copy(Message& message, std::string_view field_name) {
    const auto* const copy = std::ranges::find(jms_copies, field_name, &JmsCopy::field);
    if (copy != jms_copies.end()) {
        message.properties.erase(copy->property);
    }
}

}  // namespace quoin::flow
