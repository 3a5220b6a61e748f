#include "quoin/config.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <fstream>

#include <gtest/gtest.h>

namespace quoin::kit {
namespace {

// Compiled programs hold these offsets. New members go after them.
static_assert(
    offsetof(QuoinConfig, qmanager) == 0 && offsetof(QuoinConfig, input_qname) == 8 &&
    offsetof(QuoinConfig, output_qname) == 16 && offsetof(QuoinConfig, reply_qname) == 24 &&
    offsetof(QuoinConfig, error_qname) == 32 && offsetof(QuoinConfig, error_filename) == 40 &&
    offsetof(QuoinConfig, error_mail_addr) == 48 && offsetof(QuoinConfig, database_user) == 56 &&
    offsetof(QuoinConfig, database_password) == 64 && offsetof(QuoinConfig, sleep_time) == 72 &&
    offsetof(QuoinConfig, message_size) == 76 && offsetof(QuoinConfig, warnings_allowed) == 80);
static_assert(offsetof(QuoinConfigError, message) == 0 && offsetof(QuoinConfigError, file) == 8 &&
              offsetof(QuoinConfigError, keyword) == 16 && offsetof(QuoinConfigError, line) == 24 &&
              offsetof(QuoinConfigError, column) == 28);

class ConfigFile : public testing::Test {
protected:
    ~ConfigFile() override { std::remove(path.c_str()); }

    const std::string& holding(const std::string& text) {
        std::ofstream{path} << text;
        return path;
    }

    const std::string path = testing::TempDir() + "quoin-kit-" + std::to_string(getpid());
};

std::string message_for(const char* path) {
    const QuoinConfigError* error = nullptr;
    EXPECT_EQ(::read_config_file(path, &error), nullptr);
    std::string message = error == nullptr ? "no error" : error->message;
    quoin_free_config_error(error);
    return message;
}

TEST_F(ConfigFile, EachKeywordReachesItsOwnMember) {
    const Config config = read_config_file(holding(R"(
        qmanager = "QM"
        input_qname = "IN"
        output_qname = "OUT"
        reply_qname = "REPLY"
        error_qname = "ERROR"
        error_filename = "errors.log"
        error_mail_addr = "root"
        sleep_time = 1
        message_size = 2
        warnings_allowed = 3
        database_login = "user/pass/word")"));
    EXPECT_EQ(config.qmanager(), "QM");
    EXPECT_EQ(config.input_qname(), "IN");
    EXPECT_EQ(config.output_qname(), "OUT");
    EXPECT_EQ(config.reply_qname(), "REPLY");
    EXPECT_EQ(config.error_qname(), "ERROR");
    EXPECT_EQ(config.error_filename(), "errors.log");
    EXPECT_EQ(config.error_mail_addr(), "root");
    EXPECT_EQ(config.sleep_time().count(), 1);
    EXPECT_EQ(config.message_size(), 2);
    EXPECT_EQ(config.warnings_allowed(), 3);
    EXPECT_EQ(config.database_user(), "user");
    EXPECT_EQ(config.database_password(), "pass/word");
}

TEST_F(ConfigFile, AFaultIsThrownWithItsPlace) {
    try {
        read_config_file(holding("\n  sleep_tmie = 1"));
        FAIL() << "nothing was thrown";
    } catch (const ConfigError& error) {
        EXPECT_EQ(error.what(),
                  path + ":2:3: there is no such keyword; the nearest keyword is sleep_time");
        EXPECT_EQ(error.file(), path);
        EXPECT_EQ(error.line(), 2);
        EXPECT_EQ(error.column(), 3);
        EXPECT_EQ(error.keyword(), "sleep_time");
    }
}

TEST_F(ConfigFile, SuccessClearsTheErrorAndGivesNoNullString) {
    const QuoinConfigError stale{};
    const QuoinConfigError* error = &stale;
    const QuoinConfig* config = ::read_config_file(holding("").c_str(), &error);
    ASSERT_NE(config, nullptr);
    EXPECT_EQ(error, nullptr);
    EXPECT_STREQ(config->qmanager, "");
    EXPECT_STREQ(config->database_user, "");
    EXPECT_STREQ(config->database_password, "");
    quoin_free_config(config);
}

TEST_F(ConfigFile, TheErrorNeedNotBeAskedFor) {
    const QuoinConfig* config = ::read_config_file(holding("wrong").c_str(), nullptr);
    EXPECT_EQ(config, nullptr);
    quoin_free_config(config);
    quoin_free_config_error(nullptr);
}

TEST_F(ConfigFile, WhatCannotBeReadIsExplained) {
    EXPECT_EQ(message_for(path.c_str()),
              path + ": cannot read the file: No such file or directory");
    EXPECT_EQ(message_for("/"), "/: cannot read the file: Is a directory");
    EXPECT_EQ(message_for("/dev/zero"), "/dev/zero: the file is larger than 1048576 bytes");
    EXPECT_EQ(message_for(""), "no configuration file was named");
    EXPECT_EQ(message_for(nullptr), "no configuration file was named");
}

}  // namespace
}  // namespace quoin::kit
