#include "message/descriptor.hpp"

#include <gtest/gtest.h>

namespace quoin::message {
namespace {

/// No field has its default, or the value of another.
Descriptor unusual() {
    return {
        .report = 1,
        .type = 2,
        .expiry = 3,
        .feedback = 4,
        .encoding = 5,
        .ccsid = 6,
        .format = Format{"F"},
        .priority = 7,
        .persistence = Persistence::persistent,
        .message_id = MessageId::from(bytes_of("m")),
        .correlation_id = CorrelationId::from(bytes_of("c")),
        .backout_count = 8,
        .reply_queue = QueueName{"Q"},
        .reply_queue_manager = QueueManagerName{"M"},
        .identity = {UserName{"U"}, AccountingToken::from(bytes_of("a")), ShortText<32>{"I"}},
        .origin = {9, ApplicationName{"N"}, ShortText<8>{"D"}, ShortText<8>{"T"},
                   ShortText<4>{"O"}},
        .group = {GroupId::from(bytes_of("g")), 10, 11, 12, 13},
    };
}

TEST(Descriptor, EveryFieldIsStored) {
    Bytes stored;
    encode(unusual(), stored);
    EXPECT_EQ(decode_descriptor(stored).value(), unusual());
}

TEST(Descriptor, AStoredFormOfAnyOtherLengthIsAnError) {
    Bytes stored;
    encode(unusual(), stored);
    for (std::size_t size = 0; size < stored.size(); ++size) {
        EXPECT_FALSE(decode_descriptor(ByteView{stored}.first(size))) << size;
    }
    stored.emplace_back();
    EXPECT_FALSE(decode_descriptor(stored));
}

}  // namespace
}  // namespace quoin::message
