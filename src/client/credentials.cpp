#include "client/credentials.hpp"

#include <sys/auxv.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "client/destination.hpp"

namespace quoin::client {
namespace {

Outcome<std::string> text_at(const void* place, MQLONG length, MQLONG longest,
                             const std::string& what) {
    if (length > longest) {
        return refuse(Reason::csp_error, "the " + what + " in the MQCSP is longer than " +
                                             std::to_string(longest) + " bytes");
    }
    if (length == 0) {
        return {};
    }
    if (place == nullptr) {
        return refuse(Reason::csp_error, "the MQCSP has a length for the " + what +
                                             ", but neither a pointer nor an offset");
    }
    // Programs often give the size of the whole buffer.
    const std::string_view text{static_cast<const char*>(place), static_cast<std::size_t>(length)};
    return std::string{text.substr(0, text.find('\0'))};
}

Outcome<std::optional<wire::Credentials>> credentials_in(const Versioned<MQCSP>& given) {
    if (given.CSPUserIdLength < 0 || given.CSPPasswordLength < 0) {
        return refuse(Reason::csp_error, "a length in the MQCSP is negative");
    }
    if (given.AuthenticationType == MQCSP_AUTH_NONE) {
        return std::nullopt;
    }
    if (given.AuthenticationType == MQCSP_AUTH_ID_TOKEN) {
        // Only the type is sent. A queue manager that checks nothing can still let it in.
        return wire::Credentials{.type = MQCSP_AUTH_ID_TOKEN};
    }
    if (given.AuthenticationType != MQCSP_AUTH_USER_ID_AND_PWD) {
        return refuse(Reason::csp_error, "the MQCSP's AuthenticationType is unknown");
    }
    const auto user = text_at(given.follow(given.CSPUserIdPtr, given.CSPUserIdOffset),
                              given.CSPUserIdLength, MQ_CLIENT_USER_ID_LENGTH, "user");
    const auto password = text_at(given.follow(given.CSPPasswordPtr, given.CSPPasswordOffset),
                                  given.CSPPasswordLength, MQ_CSP_PASSWORD_LENGTH, "password");
    if (!user || !password) {
        return failure_of(user ? password : user);
    }
    if (user->empty() && password->empty()) {
        return std::nullopt;
    }
    return wire::Credentials{.user = std::string{unpadded(*user)}, .password = *password};
}

Outcome<std::string> password_in_file(const std::string& path) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::array<char, MQ_CSP_PASSWORD_LENGTH + byte_order_mark.size() + 2> start{};
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "re"),
                                                               std::fclose};
    const std::size_t size = file ? std::fread(start.data(), 1, start.size(), file.get()) : 0;
    if (!file || std::ferror(file.get()) != 0) {
        const std::string cause = std::generic_category().message(errno);
        return refuse(Reason::csp_error, "cannot read QUOIN_PASSWORD_FILE, " + path + ": " + cause);
    }
    std::string_view line{start.data(), size};
    line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    line = line.substr(0, line.find('\n'));
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    if (line.size() > MQ_CSP_PASSWORD_LENGTH) {
        return refuse(Reason::csp_error, "the password in " + path + " is longer than " +
                                             std::to_string(MQ_CSP_PASSWORD_LENGTH) + " bytes");
    }
    return std::string{line};
}

Outcome<std::optional<wire::Credentials>> credentials_in_environment() {
    // Whoever starts a set-user-id program must not have it send them a line of any file.
    const std::string_view user = getauxval(AT_SECURE) == 0 ? setting("QUOIN_USER") : "";
    if (user.empty()) {
        return std::nullopt;
    }
    const std::string path{setting("QUOIN_PASSWORD_FILE")};
    if (path.empty() || user.size() > MQ_CLIENT_USER_ID_LENGTH) {
        return refuse(Reason::csp_error,
                      path.empty() ? "QUOIN_USER is set, so QUOIN_PASSWORD_FILE must name a file "
                                     "whose first line is the password"
                                   : "QUOIN_USER is too long to be the name of a user");
    }
    return password_in_file(path).map([&](std::string password) {
        return std::optional{
            wire::Credentials{.user = std::string{user}, .password = std::move(password)}};
    });
}

}  // namespace

Outcome<std::optional<wire::Credentials>> credentials_for(const Versioned<MQCNO>& options) {
    if (void* place = options.follow(options.SecurityParmsPtr, options.SecurityParmsOffset)) {
        if (auto given = Versioned<MQCSP>::read(place).and_then(credentials_in); !given || *given) {
            return given;
        }
    }
    return credentials_in_environment();
}

}  // namespace quoin::client
