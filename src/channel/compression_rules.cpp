#include "channel/compression_rules.hpp"

#include <cmqcfc.h>

#include "wire/compression/agreement.hpp"

namespace quoin::channel {

wire::CompressionLists compression_of(const objects::Definition& channel) {
    using Values = std::vector<std::int32_t>;
    return wire::compression_lists(std::get<Values>(channel.value(MQIACH_HDR_COMPRESSION)),
                                   std::get<Values>(channel.value(MQIACH_MSG_COMPRESSION)));
}

}  // namespace quoin::channel
