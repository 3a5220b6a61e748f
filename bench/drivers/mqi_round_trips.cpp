// The round-trip workload through libmqm. The address is a queue manager's name, or the
// requesters' and the responders' with a comma between. The environment decides between TCP and a
// local connection. All requesters share one request queue and one reply queue.
#include <array>
#include <cstring>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

constexpr std::string_view request_queue = "BENCH.REQUESTS";
constexpr std::string_view reply_queue = "BENCH.REPLIES";

std::string_view first_name(std::string_view names) {
    return names.substr(0, names.find(','));
}

std::string_view last_name(std::string_view names) {
    return names.substr(names.find(',') + 1);  // With no comma, that is from 0.
}

class MqiRequester : public Requester {
public:
    MqiRequester(const Settings& settings, std::size_t /*number*/)
        : connection_(first_name(settings.address), settings.persistent),
          requests_(connection_.open(request_queue, MQOO_OUTPUT)),
          replies_(connection_.open(reply_queue, MQOO_INPUT_SHARED)) {}

    std::string_view round_trip(std::string_view body) override {
        MQMD request = {MQMD_DEFAULT};
        request.MsgType = MQMT_REQUEST;
        set_name(request.ReplyToQ, reply_queue);
        connection_.put(requests_, request, body);
        connection_.commit();

        MQMD reply = {MQMD_DEFAULT};
        std::memcpy(reply.CorrelId, request.MsgId, sizeof reply.CorrelId);
        const auto answer = connection_.get(replies_, reply, buffer_, reply_patience);
        if (!answer) {
            fail("a reply never came");
        }
        connection_.commit();
        return *answer;
    }

private:
    MqiConnection connection_;
    MQHOBJ requests_;
    MQHOBJ replies_;
    std::array<char, message_size> buffer_{};
};

class MqiResponder : public Responder {
public:
    explicit MqiResponder(const Settings& settings)
        : connection_(last_name(settings.address), settings.persistent),
          requests_(connection_.open(request_queue, MQOO_INPUT_SHARED)),
          replies_(connection_.open(reply_queue, MQOO_OUTPUT)) {}

    void answer_one() override {
        MQMD request = {MQMD_DEFAULT};
        const auto body = connection_.get(requests_, request, buffer_, responder_patience);
        if (!body) {
            return;
        }
        MQMD reply = {MQMD_DEFAULT};
        reply.MsgType = MQMT_REPLY;
        std::memcpy(reply.CorrelId, request.MsgId, sizeof reply.CorrelId);
        connection_.put(replies_, reply, *body);
        connection_.commit();
    }

private:
    MqiConnection connection_;
    MQHOBJ requests_;
    MQHOBJ replies_;
    std::array<char, message_size> buffer_{};
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<MqiRequester, MqiResponder>());
}
