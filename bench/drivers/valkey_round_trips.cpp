// The round-trip workload on Valkey's lists, through hiredis. The address is a loopback port, and
// persistence is that server's setting. Each push is sent together with the next blocking pop.
// A request starts with the name of its requester's reply list.
#include <optional>

#include <fmt/core.h>
#include <hiredis/hiredis.h>

#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr std::string_view requests = "requests";

class ValkeyConnection {
public:
    ValkeyConnection(const Settings& settings, std::chrono::duration<double> patience)
        : context_(redisConnect("127.0.0.1", static_cast<int>(parse_count(settings.address)))),
          patience_(fmt::format("{}", patience.count())) {
        check(context_->err);
    }

    /// It leaves with the next pop.
    void push(std::string_view list, std::string_view prefix, std::string_view body) {
        append("LPUSH %b %b%b", list.data(), list.size(), prefix.data(), prefix.size(), body.data(),
               body.size());
    }

    /// The result stays valid until the next pop.
    std::optional<std::string_view> pop(std::string_view list) {
        append("BRPOP %b %s", list.data(), list.size(), patience_.c_str());
        for (; unanswered_ > 0; --unanswered_) {
            void* answer = nullptr;
            check(redisGetReply(context_.get(), &answer));
            answer_.reset(static_cast<redisReply*>(answer));
            if (answer_->type == REDIS_REPLY_ERROR) {
                fail(fmt::format("Valkey sent {}", answer_->str));
            }
        }
        if (answer_->type == REDIS_REPLY_NIL) {
            return std::nullopt;
        }
        return std::string_view(answer_->element[1]->str, answer_->element[1]->len);
    }

private:
    struct Free {
        void operator()(redisContext* context) const { redisFree(context); }
        void operator()(redisReply* reply) const { freeReplyObject(reply); }
    };

    void append(const char* format, auto... arguments) {
        check(redisAppendCommand(context_.get(), format, arguments...));
        ++unanswered_;
    }

    void check(int status) const {
        if (status != REDIS_OK) {
            fail(fmt::format("hiredis: {}", context_->errstr));
        }
    }

    std::unique_ptr<redisContext, Free> context_;
    std::unique_ptr<redisReply, Free> answer_;
    std::string patience_;
    int unanswered_ = 0;
};

class ValkeyRequester : public Requester {
public:
    ValkeyRequester(const Settings& settings, std::size_t number)
        : connection_(settings, reply_patience), replies_(fmt::format("replies.{}:", number)) {}

    std::string_view round_trip(std::string_view body) override {
        connection_.push(requests, replies_, body);
        const auto reply = connection_.pop(replies_);
        if (!reply) {
            fail("a reply never came");
        }
        return *reply;
    }

private:
    ValkeyConnection connection_;
    std::string replies_;
};

class ValkeyResponder : public Responder {
public:
    explicit ValkeyResponder(const Settings& settings)
        : connection_(settings, responder_patience) {}

    void answer_one() override {
        if (request_) {
            const std::size_t start = request_->find(':') + 1;
            connection_.push(request_->substr(0, start), "", request_->substr(start));
        }
        request_ = connection_.pop(requests);
    }

private:
    ValkeyConnection connection_;
    std::optional<std::string_view> request_;
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<ValkeyRequester, ValkeyResponder>());
}
