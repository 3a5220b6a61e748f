// Reads an application's configuration file, from C++17 or later. Link with -lquoin.
//
// All of this is inline over config.h, so a program depends on no C++ type inside the library.
// The objects never change: copies are cheap, and any thread may use them.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "config.h"

namespace quoin::kit {

class Config;
Config read_config_file(const std::string& path);

/// The first fault in a file. It never repeats the file's text, so it is safe to log.
class ConfigError : public std::runtime_error {
public:
    [[nodiscard]] std::string file() const { return error_->file; }
    /// Both count from 1, and are 0 for a fault of the whole file.
    [[nodiscard]] std::int32_t line() const { return error_->line; }
    [[nodiscard]] std::int32_t column() const { return error_->column; }
    /// The nearest keyword, in lower case. Empty if there is no word to go by.
    [[nodiscard]] std::string keyword() const { return error_->keyword; }

private:
    friend Config read_config_file(const std::string& path);

    explicit ConfigError(const std::shared_ptr<const QuoinConfigError>& error)
        : std::runtime_error(error->message), error_(error) {}

    std::shared_ptr<const QuoinConfigError> error_;
};

/// A keyword that is absent or DEFAULT has its default, which for every string is empty.
class Config {
public:
    // Declared so that a move is a copy, and leaves no object without values.
    Config(const Config&) = default;
    Config& operator=(const Config&) = default;

    [[nodiscard]] std::string qmanager() const { return values_->qmanager; }
    [[nodiscard]] std::string input_qname() const { return values_->input_qname; }
    [[nodiscard]] std::string output_qname() const { return values_->output_qname; }
    [[nodiscard]] std::string reply_qname() const { return values_->reply_qname; }
    [[nodiscard]] std::string error_qname() const { return values_->error_qname; }
    [[nodiscard]] std::string error_filename() const { return values_->error_filename; }
    [[nodiscard]] std::string error_mail_addr() const { return values_->error_mail_addr; }
    [[nodiscard]] std::chrono::seconds sleep_time() const {
        return std::chrono::seconds{values_->sleep_time};
    }
    /// In bytes.
    [[nodiscard]] std::int32_t message_size() const { return values_->message_size; }
    [[nodiscard]] std::int32_t warnings_allowed() const { return values_->warnings_allowed; }
    /// The two halves of database_login. Keep both out of logs.
    [[nodiscard]] std::string database_user() const { return values_->database_user; }
    [[nodiscard]] std::string database_password() const { return values_->database_password; }

private:
    friend Config read_config_file(const std::string& path);

    explicit Config(const QuoinConfig* values) : values_(values, quoin_free_config) {}

    std::shared_ptr<const QuoinConfig> values_;
};

/// Throws ConfigError if the file cannot be read or has a fault.
inline Config read_config_file(const std::string& path) {
    const QuoinConfigError* error = nullptr;
    if (const QuoinConfig* values = ::read_config_file(path.c_str(), &error)) {
        return Config{values};
    }
    throw ConfigError{std::shared_ptr<const QuoinConfigError>{error, quoin_free_config_error}};
}

}  // namespace quoin::kit
