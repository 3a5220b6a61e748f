#include "server/settings.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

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
    for (const std::string line :
         {"port = 65536", "port = -1", "port", "prot = 1", "mqsc = here"}) {
        const auto settings = parse_settings("# Note\n" + line);
        ASSERT_FALSE(settings) << line;
        EXPECT_THAT(settings.error().message, testing::StartsWith("line 2: "));
    }
}

}  // namespace
}  // namespace quoin::server
