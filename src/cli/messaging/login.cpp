#include "cli/messaging/login.hpp"

#include <unistd.h>

#include "cli/terminal/input.hpp"
#include "client/destination.hpp"

namespace quoin::cli {
namespace {

std::optional<Login> ask_for_login() {
    const std::string_view user = client::setting("QUOIN_USER");
    // Input that is no terminal is the tool's own, such as the messages that it is to put.
    if (user.empty() || !client::setting("QUOIN_PASSWORD_FILE").empty() ||
        ::isatty(STDIN_FILENO) != 1) {
        return std::nullopt;
    }
    return Login{std::string{user}, read_password().value_or("")};
}

}  // namespace

const std::optional<Login>& typed_login() {
    static const std::optional<Login> login = ask_for_login();
    return login;
}

}  // namespace quoin::cli
