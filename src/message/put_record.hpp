// What the MQI calls an MQPMR: descriptor fields that differ between the destinations of a
// distribution list.
#pragma once

#include <cstdint>
#include <vector>

#include "message/descriptor.hpp"

namespace quoin::message {

struct PutRecord {
    MessageId message_id;
    CorrelationId correlation_id;
    GroupId group_id;
    std::int32_t feedback = MQFB_NONE;
    AccountingToken accounting_token;

    friend bool operator==(const PutRecord&, const PutRecord&) = default;

    static PutRecord of(const Descriptor& descriptor) {
        return {descriptor.message_id, descriptor.correlation_id, descriptor.group.id,
                descriptor.feedback, descriptor.identity.accounting_token};
    }

    /// Calls `visit` with each of the `fields`, in the order of an MQPMR, from all of `records`.
    static void for_each(std::int32_t fields, auto visit, auto&... records) {
        const auto visit_if = [&](std::int32_t field, auto member) {
            if ((fields & field) != 0) {
                visit(records.*member...);
            }
        };
        visit_if(MQPMRF_MSG_ID, &PutRecord::message_id);
        visit_if(MQPMRF_CORREL_ID, &PutRecord::correlation_id);
        visit_if(MQPMRF_GROUP_ID, &PutRecord::group_id);
        visit_if(MQPMRF_FEEDBACK, &PutRecord::feedback);
        visit_if(MQPMRF_ACCOUNTING_TOKEN, &PutRecord::accounting_token);
    }

    void apply_to(Descriptor& descriptor, std::int32_t fields) const {
        PutRecord merged = of(descriptor);
        for_each(fields, [](auto& target, const auto& source) { target = source; }, merged, *this);
        descriptor.message_id = merged.message_id;
        descriptor.correlation_id = merged.correlation_id;
        descriptor.group.id = merged.group_id;
        descriptor.feedback = merged.feedback;
        descriptor.identity.accounting_token = merged.accounting_token;
    }
};

struct PutRecords {
    /// The MQPMRF_ bits of the fields that count.
    std::int32_t fields = MQPMRF_NONE;
    /// For the first destinations. There may be fewer records than destinations, or more.
    std::vector<PutRecord> records;

    friend bool operator==(const PutRecords&, const PutRecords&) = default;
};

}  // namespace quoin::message
