#include "client/destination.hpp"

#include <map>

#include <gtest/gtest.h>

#include "client/configuration/channel_order.hpp"

namespace quoin::client {
namespace {

std::string parsed(std::string_view variable) {
    const Result<ClientChannel> channel = parse_server_variable(variable);
    if (!channel) {
        return "refused";
    }
    std::string text{channel->name.view()};
    for (const auto& [host, port] : channel->addresses) {
        text += " " + host + " " + port;
    }
    return text;
}

TEST(Mqserver, IsReadAsPeopleWriteIt) {
    EXPECT_EQ(parsed("APP/TCP/localhost(1415)"), "APP localhost 1415");
    EXPECT_EQ(parsed("app/tcp/localhost"), "app localhost 1414");
    EXPECT_EQ(parsed("A/TCP/B/TCP/::1( 7 )"), "A/TCP/B ::1 7");
    EXPECT_EQ(parsed("APP/TCP/one(1), two (2)"), "APP one 1 two 2");
    EXPECT_EQ(parse_server_variable("APP/TCP/host")->message_limit, 104'857'600);
}

TEST(Mqserver, IsRefusedIfItCouldNameSomethingElse) {
    for (const char* text :
         {"", "APP", "APP/LU62/host", "/TCP/host", "APP/TCP/", "APP/TCP/(1)", "APP/TCP/host(",
          "APP/TCP/host()", "APP/TCP/host(0)", "APP/TCP/host(65536)", "APP/TCP/host(1x)",
          "APP/TCP/host:1414", "APP/TCP/host,", "TWENTY.ONE.CHARACTERS/TCP/host"}) {
        EXPECT_EQ(parsed(text), "refused") << text;
    }
}

ClientChannel weighing(std::string_view name, std::uint32_t weight, bool has_affinity) {
    return {.name = ChannelName{name}, .weight = weight, .has_affinity = has_affinity};
}

std::string order_of(const std::vector<ClientChannel>& channels) {
    std::string names;
    for (const ClientChannel* channel : order_of_trying(channels)) {
        names += channel->name.view();
    }
    return names;
}

TEST(ChannelOrder, IsDrawnByWeightAfterThoseWithout) {
    const std::vector channels{weighing("A", 1, false), weighing("B", 0, false),
                               weighing("C", 3, false), weighing("D", 0, false)};
    std::map<std::string, int> counts;
    for (int draw = 0; draw < 4000; ++draw) {
        ++counts[order_of(channels)];
    }
    // The margins are over seven standard deviations.
    EXPECT_NEAR(counts["BDAC"], 1000, 200);
    EXPECT_EQ(counts["BDAC"] + counts["BDCA"], 4000);
}

TEST(ChannelOrder, WithAffinityStaysUntilAChannelFails) {
    const std::vector channels{weighing("X", 5, true), weighing("Y", 5, true),
                               weighing("Z", 5, true)};
    const std::string first = order_of(channels);
    for (int draw = 0; draw < 20; ++draw) {
        EXPECT_EQ(order_of(channels), first);
    }
    note_failure(*order_of_trying(channels).front());
    EXPECT_EQ(order_of(channels), first.substr(1) + first.front());
}

}  // namespace
}  // namespace quoin::client
