// The round-trip workload on the floor server. The address is a loopback port, which gives one
// exchange for each verb, or `PORT,together`, which sends a put, its commit and the next get at
// once. Each requester has a reply list of its own.
#include "bench/drivers/floor.hpp"
#include "bench/drivers/loopback.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr std::uint32_t request_list = 0;

struct Message {
    std::uint32_t reply_list;
    std::string_view body;
};

class FloorConnection {
public:
    FloorConnection(const Settings& settings, std::chrono::milliseconds patience)
        : stream_(parse_count(settings.address.substr(0, settings.address.find(','))), patience),
          persistent_(settings.persistent),
          together_(settings.address.ends_with(",together")) {}

    /// If persistent, it commits too.
    void put(std::uint32_t list, const Message& message) {
        const Verb verb = persistent_ ? Verb::persistent_put : Verb::put;
        const auto size = static_cast<std::uint32_t>(message.body.size());
        write({verb, list, message.reply_list, size}, message.body);
        if (!together_) {
            settle();
        }
        if (persistent_) {
            write({Verb::commit});
        }
        if (!together_) {
            settle();
        }
    }

    /// A get that outlasts our patience stays with the server, and the next call goes on with it.
    std::optional<Message> get(std::uint32_t list) {
        if (!getting_) {
            write({Verb::get, list});
        }
        getting_ = !read_answers();
        return getting_ ? std::nullopt : std::optional{last_};
    }

    void commit() {
        if (persistent_) {
            write({Verb::commit});
            settle();
        }
    }

private:
    void write(const Header& header, std::string_view body = {}) {
        stream_.write(header.bytes());
        stream_.write(body);
        ++unanswered_;
    }

    bool read_answers() {
        stream_.flush();
        while (unanswered_ > 0) {
            if (const auto header = whole_frame(stream_.unread())) {
                stream_.take(sizeof *header);
                last_ = {header->reply_list, stream_.take(header->body_size)};
                --unanswered_;
            } else if (!stream_.receive()) {
                return false;
            }
        }
        return true;
    }

    void settle() {
        while (!read_answers()) {
        }
    }

    Stream stream_;
    bool persistent_;
    bool together_;
    bool getting_ = false;
    int unanswered_ = 0;
    Message last_{};
};

class FloorRequester : public Requester {
public:
    FloorRequester(const Settings& settings, std::size_t number)
        : connection_(settings, reply_patience), replies_(static_cast<std::uint32_t>(number + 1)) {}

    std::string_view round_trip(std::string_view body) override {
        connection_.put(request_list, {replies_, body});
        const auto reply = connection_.get(replies_);
        if (!reply) {
            fail("a reply never came");
        }
        reply_ = reply->body;
        connection_.commit();
        return reply_;
    }

private:
    FloorConnection connection_;
    std::uint32_t replies_;
    std::string reply_;
};

class FloorResponder : public Responder {
public:
    explicit FloorResponder(const Settings& settings) : connection_(settings, responder_patience) {}

    void answer_one() override {
        if (request_) {
            connection_.put(request_->reply_list, *request_);
        }
        request_ = connection_.get(request_list);
    }

private:
    FloorConnection connection_;
    std::optional<Message> request_;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<FloorRequester, FloorResponder>());
}
