#include "base/connection_name.hpp"

#include <gtest/gtest.h>

namespace quoin {
namespace {

TEST(ConnectionName, IsAListOfHostsWithTheirPorts) {
    EXPECT_EQ(parse_endpoints(" localhost ( 1415 ) ,127.0.0.2,::1(65535),[::1]").value(),
              (std::vector<Endpoint>{
                  {"localhost", 1415}, {"127.0.0.2", 1414}, {"::1", 65535}, {"[::1]", 1414}}));
}

TEST(ConnectionName, NamesTheItemThatIsFaulty) {
    for (const std::string item :
         {"", "(1)", "localhost:1414", "local host", "localhost(", "localhost)", "localhost()",
          "localhost(0)", "localhost(65536)", "localhost(-1)", "localhost(1x)", "localhost(1,2)",
          "localhost(1)x", "localhost((1))"}) {
        const auto parsed = parse_endpoints("::1," + item);
        ASSERT_FALSE(parsed) << item;
        EXPECT_EQ(parsed.error().message, "'" + item + "' is not of the form host(port)");
    }
}

TEST(LocalAddress, MayLeaveOutTheHostOrThePorts) {
    EXPECT_EQ(parse_outsets(" ").value(), std::vector<Outset>{});
    EXPECT_EQ(parse_outsets("127.0.0.1,(7),::1(1000, 2000)").value(),
              (std::vector<Outset>{{"127.0.0.1"}, {"", 7, 7}, {"::1", 1000, 2000}}));
    for (const char* faulty : {"(2,1)", "(1,2,3)", "()", "::1,", "localhost(1", "localhost:1"}) {
        EXPECT_FALSE(parse_outsets(faulty)) << faulty;
    }
}

}  // namespace
}  // namespace quoin
