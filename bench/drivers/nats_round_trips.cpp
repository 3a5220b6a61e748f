// The round-trip workload on core NATS, which stores nothing. The address is a loopback port.
// Responders form a queue group, and each requester has a reply subject of its own.
//
// It speaks the text protocol itself, with one write and one read for each message. The C client
// would hand every message from its reading thread to ours, and NATS would be charged for that.
#include <optional>

#include <fmt/core.h>

#include "bench/drivers/loopback.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr std::string_view line_end = "\r\n";

struct Delivery {
    std::string_view reply_subject;  ///< Meaningless in a reply.
    std::string_view body;
};

/// Removes the last word from a line.
std::string_view pop_word(std::string_view& line) {
    const std::size_t blank = line.rfind(' ');
    const std::string_view word = line.substr(blank + 1);
    line = line.substr(0, blank);
    return word;
}

class NatsConnection {
public:
    NatsConnection(const Settings& settings, std::string_view subscription,
                   std::chrono::milliseconds patience)
        : stream_(parse_count(settings.address), patience) {
        if (settings.persistent) {
            fail("core NATS has no persistent messages");
        }
        stream_.write(
            fmt::format("CONNECT {{\"verbose\":false}}\r\nSUB {} 1\r\nPING\r\n", subscription));
        stream_.flush();
        // A request is dropped unless its responders have subscribed, and the answer shows that.
        while (!stream_.unread().ends_with("PONG\r\n")) {
            stream_.receive();
        }
        stream_.take(stream_.unread().size());
    }

    /// `subjects` is where it goes, and then perhaps where its reply goes.
    void publish(std::string_view subjects, std::string_view body) {
        stream_.write(fmt::format("PUB {} {}\r\n", subjects, body.size()));
        stream_.write(body);
        stream_.write(line_end);
        stream_.flush();
    }

    std::optional<Delivery> next() {
        for (;;) {
            const std::size_t length = stream_.unread().find(line_end);
            const std::string_view line = stream_.unread().substr(0, length);
            if (length != std::string_view::npos) {
                if (!line.starts_with("MSG ")) {
                    take_notice(line);
                    continue;
                }
                if (const auto delivery = take_message(line)) {
                    return delivery;
                }
            }
            if (!stream_.receive()) {
                return std::nullopt;
            }
        }
    }

private:
    void take_notice(std::string_view line) {
        stream_.take(line.size() + line_end.size());
        if (line == "PING") {
            stream_.write("PONG\r\n");
            stream_.flush();
        } else if (!line.starts_with("INFO ")) {
            fail(fmt::format("NATS sent {}", line));
        }
    }

    /// Unless a part of it has yet to come.
    std::optional<Delivery> take_message(std::string_view line) {
        const std::size_t start = line.size() + line_end.size();
        const std::size_t size = parse_count(pop_word(line));
        const std::size_t end = start + size + line_end.size();
        if (stream_.unread().size() < end) {
            return std::nullopt;
        }
        return Delivery{pop_word(line), stream_.take(end).substr(start, size)};
    }

    Stream stream_;
};

class NatsRequester : public Requester {
public:
    NatsRequester(const Settings& settings, std::size_t number)
        : connection_(settings, fmt::format("replies.{}", number), reply_patience),
          subjects_(fmt::format("requests replies.{}", number)) {}

    std::string_view round_trip(std::string_view body) override {
        connection_.publish(subjects_, body);
        const auto reply = connection_.next();
        if (!reply) {
            fail("a reply never came");
        }
        return reply->body;
    }

private:
    NatsConnection connection_;
    std::string subjects_;
};

class NatsResponder : public Responder {
public:
    explicit NatsResponder(const Settings& settings)
        : connection_(settings, "requests responders", responder_patience) {}

    void answer_one() override {
        if (const auto request = connection_.next()) {
            connection_.publish(request->reply_subject, request->body);
        }
    }

private:
    NatsConnection connection_;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<NatsRequester, NatsResponder>());
}
