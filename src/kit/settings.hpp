// What a configuration file says, and the rules for each keyword's value. Plain values, for any
// thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace quoin::kit {

struct Settings {
    std::string qmanager;
    std::string input_qname;
    std::string output_qname;
    std::string reply_qname;
    std::string error_qname;
    std::string error_filename;
    std::string error_mail_addr;
    /// `user/password`.
    std::string database_login;
    std::int32_t sleep_time = 10;
    std::int32_t message_size = 4 * 1024 * 1024;
    std::int32_t warnings_allowed = 0;

    friend bool operator==(const Settings&, const Settings&) = default;
};

/// What follows the `=`, without its quotes.
struct Value {
    std::string text;
    bool is_quoted = false;
};

/// All of them, in lower case.
std::span<const std::string_view> keywords();

/// Stores the value of one of `keywords()`, or says what is wrong without repeating the value.
tl::expected<void, std::string> assign(Settings& settings, std::string_view keyword,
                                       const Value& value);

}  // namespace quoin::kit
