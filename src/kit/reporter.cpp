#include "kit/reporter.hpp"

#include <fcntl.h>

#include <cstdio>
#include <ctime>

#include "base/bytes.hpp"
#include "kit/file.hpp"
#include "kit/mail.hpp"

namespace quoin::kit {
namespace {

constexpr std::size_t most_bytes_shown = 64 * 1024;

std::string now() {
    const std::time_t time = std::time(nullptr);
    std::tm parts{};
    char text[32];
    return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&time, &parts))};
}

void complain(const std::string& line) {
    static_cast<void>(std::fprintf(stderr, "%s\n", line.c_str()));
}

}  // namespace

std::string title_of(const Message& message, const std::string& queue) {
    return "Message " + to_hex(std::as_bytes(std::span{message.descriptor.MsgId})) + " on " + queue;
}

std::string Reporter::cleaned(std::string_view text) const {
    const std::string password = config_.database_password();
    std::string clean;
    // The text is cut only here, where that cannot leave the first half of a password.
    for (std::size_t place = 0; place < text.size();) {
        if (place >= most_bytes_shown) {
            return clean + "...";
        }
        if (!password.empty() && text.substr(place).starts_with(password)) {
            clean += "***";
            place += password.size();
            continue;
        }
        const char letter = text[place++];
        if (letter >= ' ' && letter <= '~' && letter != '\\') {
            clean += letter;
        } else {
            clean += "\\x" + to_hex(std::as_bytes(std::span{&letter, 1}));
        }
    }
    return clean;
}

void Reporter::record(const std::string& line, const std::string& detail) const {
    complain(line);
    const std::string path = config_.error_filename();
    if (path.empty()) {
        return;
    }
    try {
        // It is opened each time, so that it can be rotated, and holds other people's data.
        const File file{open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)};
        file.write(now() + ' ' + line + '\n' + detail);
        file.sync();
    } catch (const std::system_error& error) {
        complain(cleaned("Cannot write to " + path + ": " + error.what()));
    }
}

void Reporter::note(std::string_view text) const {
    record(cleaned(text), {});
}

void Reporter::note_set_aside(const Message& message, const std::string& queue,
                              std::string_view text) const {
    const std::string line = cleaned(text);
    const std::string detail =
        "  " + std::to_string(message.body.size()) + " bytes: " + cleaned(message.body) + '\n';
    record(line, detail);
    const std::string address = config_.error_mail_addr();
    if (address.empty()) {
        return;
    }
    try {
        send_mail(address, "A message on " + cleaned(queue) + " was set aside",
                  line + '\n' + detail);
    } catch (const std::runtime_error& error) {
        note("Cannot mail " + address + ": " + error.what());
    }
}

}  // namespace quoin::kit
