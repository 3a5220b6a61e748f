// A descriptor's fields under the MQI's names, for code that reads or writes them all.
#pragma once

namespace quoin::rest {

/// Calls `visit(name, field)` in the MQMD's order.
void for_each_field(auto& descriptor, auto visit) {
    visit("Report", descriptor.report);
    visit("MsgType", descriptor.type);
    visit("Expiry", descriptor.expiry);
    visit("Feedback", descriptor.feedback);
    visit("Encoding", descriptor.encoding);
    visit("CodedCharSetId", descriptor.ccsid);
    visit("Format", descriptor.format);
    visit("Priority", descriptor.priority);
    visit("Persistence", descriptor.persistence);
    visit("MsgId", descriptor.message_id);
    visit("CorrelId", descriptor.correlation_id);
    visit("BackoutCount", descriptor.backout_count);
    visit("ReplyToQ", descriptor.reply_queue);
    visit("ReplyToQMgr", descriptor.reply_queue_manager);
    visit("UserIdentifier", descriptor.identity.user);
    visit("AccountingToken", descriptor.identity.accounting_token);
    visit("ApplIdentityData", descriptor.identity.application_data);
    visit("PutApplType", descriptor.origin.application_type);
    visit("PutApplName", descriptor.origin.application_name);
    visit("PutDate", descriptor.origin.date);
    visit("PutTime", descriptor.origin.time);
    visit("ApplOriginData", descriptor.origin.application_data);
    visit("GroupId", descriptor.group.id);
    visit("MsgSeqNumber", descriptor.group.sequence_number);
    visit("Offset", descriptor.group.offset);
    visit("MsgFlags", descriptor.group.flags);
    visit("OriginalLength", descriptor.group.original_length);
}

}  // namespace quoin::rest
