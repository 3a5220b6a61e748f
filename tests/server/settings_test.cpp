#include "server/settings.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/io/thread_count.hpp"

namespace quoin::server {
namespace {

TEST(SettingsTest, AFileReadsTheSameHoweverItWasSaved) {
    for (const char* text : {"port = 1415\nmqsc = /a b/c=d\n",
                             "\xEF\xBB\xBF# Note\r\n\r\n\tPort=1415 \r\nMQSC =/a b/c=d"}) {
        const Settings settings = parse_settings(text).value();
        EXPECT_EQ(settings.port, 1415);
        EXPECT_EQ(settings.mqsc, "/a b/c=d");
    }
    EXPECT_FALSE(parse_settings("").value().port);
}

TEST(SettingsTest, AnErrorNamesItsLine) {
    for (const std::string line : {"port = 65536", "port = -1", "port", "prot = 1", "mqsc = here",
                                   "io-threads = 33", "io-threads = -1"}) {
        const auto settings = parse_settings("# Note\n" + line);
        ASSERT_FALSE(settings) << line;
        EXPECT_THAT(settings.error().message, testing::StartsWith("line 2: "));
    }
}

TEST(SettingsTest, OnlyALargerMachineHasIoThreadsUnasked) {
    EXPECT_EQ(io::usual_thread_count(3, ""), 0);
    EXPECT_EQ(io::usual_thread_count(4, "max 100000"), 2);
    EXPECT_EQ(io::usual_thread_count(64, ""), 8);
    EXPECT_EQ(io::usual_thread_count(64, "250000 100000"), 0);
    EXPECT_EQ(io::usual_thread_count(64, "600000 100000"), 3);
    EXPECT_EQ(parse_settings("IO-Threads = 5").value().io_threads, 5);
}

}  // namespace
}  // namespace quoin::server
