// The functions of quoin/config.h. No exception leaves them.
#pragma GCC visibility push(default)
#include "quoin/config.h"
#pragma GCC visibility pop

#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <system_error>

#include "kit/parser.hpp"

namespace quoin::kit {
namespace {

/// The public structure, and the strings that it points to. It is never copied or moved.
class OwnedConfig : public QuoinConfig {
public:
    explicit OwnedConfig(Settings settings) : QuoinConfig{}, settings_(std::move(settings)) {
        const std::string& login = settings_.database_login;
        if (const std::size_t slash = login.find('/'); slash != std::string::npos) {
            user_ = login.substr(0, slash);
            password_ = login.substr(slash + 1);
        }
        qmanager = settings_.qmanager.c_str();
        input_qname = settings_.input_qname.c_str();
        output_qname = settings_.output_qname.c_str();
        reply_qname = settings_.reply_qname.c_str();
        error_qname = settings_.error_qname.c_str();
        error_filename = settings_.error_filename.c_str();
        error_mail_addr = settings_.error_mail_addr.c_str();
        database_user = user_.c_str();
        database_password = password_.c_str();
        sleep_time = settings_.sleep_time;
        message_size = settings_.message_size;
        warnings_allowed = settings_.warnings_allowed;
    }
    OwnedConfig(const OwnedConfig&) = delete;
    OwnedConfig& operator=(const OwnedConfig&) = delete;

private:
    Settings settings_;
    std::string user_;
    std::string password_;
};

std::string describe(const std::string& path, const Fault& fault) {
    std::string place = path;
    if (fault.line != 0) {
        place += ':' + std::to_string(fault.line) + ':' + std::to_string(fault.column);
    }
    return place.empty() ? fault.problem : place + ": " + fault.problem;
}

class OwnedError : public QuoinConfigError {
public:
    OwnedError(const std::string& path, const Fault& fault)
        : QuoinConfigError{.line = fault.line, .column = fault.column},
          message_(describe(path, fault)),
          file_(path),
          keyword_(fault.keyword) {
        message = message_.c_str();
        file = file_.c_str();
        keyword = keyword_.c_str();
    }
    OwnedError(const OwnedError&) = delete;
    OwnedError& operator=(const OwnedError&) = delete;

private:
    std::string message_;
    std::string file_;
    std::string keyword_;
};

/// The one error that is not allocated.
constexpr QuoinConfigError out_of_memory{"no memory to read the configuration file", "", "", 0, 0};

tl::unexpected<Fault> unreadable(int error_number) {
    return tl::unexpected{
        Fault{"cannot read the file: " + std::generic_category().message(error_number)}};
}

/// Stops soon after the limit, so that a huge or endless file is refused at once.
tl::expected<std::string, Fault> read_bytes(const std::string& path) {
    if (path.empty()) {
        return tl::unexpected{Fault{"no configuration file was named"}};
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rbe"),
                                                               std::fclose};
    if (!file) {
        return unreadable(errno);
    }
    std::string bytes;
    while (bytes.size() <= max_file_size && std::feof(file.get()) == 0) {
        char piece[4096];
        const std::size_t length = std::fread(piece, 1, sizeof piece, file.get());
        if (std::ferror(file.get()) != 0) {
            if (errno != EINTR) {
                return unreadable(errno);
            }
            std::clearerr(file.get());
        }
        bytes.append(piece, length);
    }
    return bytes;
}

}  // namespace
}  // namespace quoin::kit

const QuoinConfig* read_config_file(const char* path, const QuoinConfigError** error) {
    namespace kit = quoin::kit;
    const QuoinConfig* config = nullptr;
    const QuoinConfigError* failure = nullptr;
    try {
        const std::string file = path == nullptr ? "" : path;
        if (auto settings = kit::read_bytes(file).and_then(kit::parse_settings)) {
            config = new kit::OwnedConfig{std::move(*settings)};
        } else if (error != nullptr) {
            failure = new kit::OwnedError{file, settings.error()};
        }
    } catch (const std::bad_alloc&) {
        failure = &kit::out_of_memory;
    }
    if (error != nullptr) {
        *error = failure;
    }
    return config;
}

void quoin_free_config(const QuoinConfig* config) {
    delete static_cast<const quoin::kit::OwnedConfig*>(config);
}

void quoin_free_config_error(const QuoinConfigError* error) {
    if (error != &quoin::kit::out_of_memory) {
        delete static_cast<const quoin::kit::OwnedError*>(error);
    }
}
