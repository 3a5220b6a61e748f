// The fields of MQSUB and MQSUBRQ, which follow the CallHeader. A reply has the same, filled in.
#pragma once

#include <cstdint>

#include "wire/trailing_texts.hpp"

namespace quoin::wire {

/// An MQSD.
struct SubscriptionDescriptor {
    static constexpr std::uint32_t fixed_size = 312;

    std::int32_t version = MQSD_VERSION_1;
    std::int32_t options = MQSO_NONE;
    QueueName object_name;
    UserName alternate_user;
    std::int32_t expiry = MQEI_UNLIMITED;
    VariableString object_string;
    VariableString name;
    VariableString user_data;
    CorrelationId correlation_id;
    std::int32_t priority = MQPRI_PRIORITY_AS_PUBLISHED;
    AccountingToken accounting_token;
    ShortText<32> application_data;
    VariableString selection;
    std::int32_t level = 1;
    VariableString resolved_object_string;

    friend bool operator==(const SubscriptionDescriptor&, const SubscriptionDescriptor&) = default;

    static void layout(auto& codec, auto& self) {
        TrailingTexts texts{fixed_size};
        transfer_fixed_part(codec, self, texts);
        texts.finish(codec);
    }

    static void transfer_fixed_part(auto& codec, auto& self, TrailingTexts& texts) {
        transfer_version(codec, "SD  ", self.version, MQSD_VERSION_1);
        codec(self.options, self.object_name, self.alternate_user);
        codec.unused(40);  // A Windows security identifier.
        codec(self.expiry);
        texts.place(codec, self.object_string);
        texts.place(codec, self.name);
        texts.place(codec, self.user_data);
        codec(self.correlation_id, self.priority, self.accounting_token, self.application_data);
        texts.place(codec, self.selection);
        codec(self.level);
        texts.place(codec, self.resolved_object_string);
    }
};

/// What MQSUB calls Hsub and Hobj.
struct SubscriptionHandles {
    std::int32_t subscription = MQHO_UNUSABLE_HOBJ;
    std::int32_t destination = MQHO_NONE;

    static void layout(auto& codec, auto& self) { codec(self.subscription, self.destination); }
};

struct SubscribeCall {
    SubscriptionHandles handles;
    SubscriptionDescriptor descriptor;

    static void layout(auto& codec, auto& self) { codec(self.handles, self.descriptor); }
};

/// An MQSUBRQ's action and MQSRO. The CallHeader's handle is Hsub.
struct PublicationRequestCall {
    std::int32_t action = MQSR_ACTION_PUBLICATION;
    std::int32_t version = MQSRO_VERSION_1;
    std::int32_t options = MQSRO_NONE;
    std::int32_t publication_count = 0;

    static void layout(auto& codec, auto& self) {
        codec(self.action);
        transfer_version(codec, "SRO ", self.version, MQSRO_VERSION_1);
        codec(self.options, self.publication_count);
    }
};

}  // namespace quoin::wire
