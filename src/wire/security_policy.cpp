#include "wire/security_policy.hpp"

#include <cmqc.h>
#include <cmqcfc.h>

namespace quoin::wire {

Writer absent_security_policy(const QueueName& queue) {
    constexpr std::int32_t policy_version = 5;
    constexpr std::int32_t policy_name = 6;
    constexpr std::array settings{7, 8, 9, 14, 10, 12};
    constexpr std::int32_t parameter_count = 2 + settings.size();
    constexpr std::int32_t name_length = QueueName::capacity;

    Writer policy{ByteOrder::big};
    policy(MQCFT_USER, MQCFH_STRUC_LENGTH, MQCFH_VERSION_3, MQCMD_NONE, 1, MQCFC_LAST, MQCC_OK,
           MQRC_NONE, parameter_count);
    policy(MQCFT_INTEGER, MQCFIN_STRUC_LENGTH, policy_version, 1);
    policy(MQCFT_STRING, MQCFST_STRUC_LENGTH_FIXED + name_length, policy_name, 819, name_length,
           queue);
    for (const std::int32_t setting : settings) {
        policy(MQCFT_INTEGER, MQCFIN_STRUC_LENGTH, setting, 0);
    }
    return policy;
}

}  // namespace quoin::wire
