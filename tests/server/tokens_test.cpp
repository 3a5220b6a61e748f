// The tokens of the HTTP port. tests/system has all but their age.
#include "rest/tokens.hpp"

#include <chrono>
#include <string>

#include <gtest/gtest.h>

namespace quoin::rest {
namespace {

TEST(TokensTest, OneLastsForTwoHours) {
    using namespace std::chrono_literals;
    const SteadyTime start;
    Tokens tokens;
    const std::string token = tokens.issue({.user = "app", .proven = "app", .since = start});
    EXPECT_TRUE(tokens.find(token, start + 2h - 1ms));
    EXPECT_FALSE(tokens.find(token, start + 2h));
}

}  // namespace
}  // namespace quoin::rest
