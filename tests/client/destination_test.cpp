#include "client/destination.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace quoin::client
