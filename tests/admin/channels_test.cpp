// What commands make of message channels' saved state, with no process to run the channels.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "admin/status/channel_fields.hpp"
#include "engine/transit/ledger.hpp"
#include "tests/admin/fixture.hpp"

namespace quoin::admin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using SavedChannels = Fixture;

TEST_F(SavedChannels, ASenderShowsItsLastBatchAndAPendingReset) {
    ok("DEFINE CHANNEL(OUT) CHLTYPE(SDR) CONNAME('localhost') XMITQ(X)");
    EXPECT_THAT(ok("DISPLAY CHANNEL(OUT)"), HasSubstr("RESETSEQ(NO)"));
    queue_manager().ledger().save({.channel = ChannelName{"OUT"},
                                   .partner = QueueManagerName{"B"},
                                   .committed = {41, 0xABC},
                                   .queue = QueueName{"X"},
                                   .reset = 7});
    EXPECT_THAT(ok("DISPLAY CHANNEL(*) WHERE(RESETSEQ EQ 7)"), HasSubstr("CHANNEL(OUT)"));
    restart();
    EXPECT_THAT(
        ok("DISPLAY CHSTATUS(*) SAVED XMITQ(X) ALL"),
        AllOf(HasSubstr("CHLTYPE(SDR)"), HasSubstr("LSTSEQNO(41)"), HasSubstr("CURSEQNO(41)"),
              HasSubstr("LSTLUWID(0000000000000ABC)"), Not(HasSubstr("BYTSSENT"))));
    EXPECT_THAT(failed("DISPLAY CHSTATUS(*)"), HasSubstr("AMQ8420I"));
}

TEST_F(SavedChannels, AReceiverHasARecordForEachPartnerUntilItIsDeleted) {
    ok("DEFINE CHANNEL(IN) CHLTYPE(RCVR)");
    for (const char* partner : {"A", "B"}) {
        queue_manager().ledger().save({.channel = ChannelName{"IN"},
                                       .direction = engine::Direction::receiving,
                                       .partner = QueueManagerName{partner}});
    }
    EXPECT_THAT(ok("DISPLAY CHSTATUS(IN) SAVED"),
                AllOf(HasSubstr("RQMNAME(A)"), HasSubstr("RQMNAME(B)"), Not(HasSubstr("XMITQ"))));
    ok("DELETE CHANNEL(IN)");
    EXPECT_THAT(failed("DISPLAY CHSTATUS(IN) SAVED"), HasSubstr("AMQ8420I"));
}

TEST(ChannelCounters, StartAgainAfterNineDigits) {
    EXPECT_EQ(status::wrapped(999'999'999), 999'999'999);
    EXPECT_EQ(status::wrapped(1'000'000'000), 0);
}

}  // namespace
}  // namespace quoin::admin
