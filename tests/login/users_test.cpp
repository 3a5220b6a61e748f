#include "login/users.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace quoin::login {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(UsersTest, APasswordSurvivesAsAHashAlone) {
    Users users;
    ASSERT_TRUE(users.set_password("app", "pass word:é"));
    EXPECT_THAT(users.text(), testing::StartsWith("app:$argon2id$v=19$m=19456,t=2,p=1$"));
    EXPECT_THAT(users.text(), Not(HasSubstr("pass word")));

    const Users read = Users::parse(users.text()).value();
    EXPECT_TRUE(read.has_password("app", "pass word:é"));
    EXPECT_FALSE(read.has_password("app", "pass word"));
    EXPECT_FALSE(read.has_password("admin", "pass word:é"));
}

TEST(UsersTest, AFileSavedOnWindowsReadsTheSame) {
    const auto users = Users::parse(
        "\xEF\xBB\xBF"
        "b:$argon2id$x \r\n\r\n# note\r\na:$argon2id$y");
    EXPECT_EQ(users.value().text(), "a:$argon2id$y\nb:$argon2id$x\n");
    EXPECT_FALSE(users->has_password("a", ""));
}

TEST(UsersTest, ABadLineIsNamedButNotShown) {
    const auto users = Users::parse("a:$argon2id$x\nb:secret\n");
    ASSERT_FALSE(users);
    EXPECT_THAT(users.error().message, HasSubstr("line 2"));
    EXPECT_THAT(users.error().message, Not(HasSubstr("secret")));
}

TEST(UsersTest, ANameThatWouldNotReadBackIsRefused) {
    EXPECT_FALSE(Users::parse("\n\xEF\xBB\xBF:$argon2id$x"));
    EXPECT_FALSE(Users::parse("a b:$argon2id$x"));
}

TEST(UsersTest, AHashMayNotCostTooMuch) {
    EXPECT_TRUE(Users::parse("a:$argon2id$v=19$m=262144,t=10,p=1$x$y"));
    EXPECT_FALSE(Users::parse("a:$argon2id$v=19$m=262145,t=10,p=1$x$y"));
    EXPECT_FALSE(Users::parse("a:$argon2id$v=19$m=262144,t=11,p=1$x$y"));
}

TEST(UsersTest, ANameCannotAddALine) {
    EXPECT_FALSE(Users{}.set_password("a\nadmin", "password"));
    EXPECT_FALSE(Users{}.set_password("", "password"));
}

}  // namespace
}  // namespace quoin::login
