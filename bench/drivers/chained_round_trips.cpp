// The round-trip workload through the C++ API's chains. Its address is a queue manager's name.
#include <algorithm>
#include <optional>

#include "bench/drivers/mqi.hpp"
#include "bench/drivers/workload.hpp"
#include "quoin/messaging.hpp"

namespace quoin::bench {
namespace {

class Party {
public:
    Party(const Settings& settings, const char* from, const char* to)
        : connection_(settings.address),
          input_(connection_, from, MQOO_INPUT_SHARED),
          output_(connection_, to, MQOO_OUTPUT) {
        if (settings.persistent) {
            work_.emplace(connection_);
        }
    }

protected:
    /// Under syncpoint, it commits too.
    kit::MessageId put(kit::Chain& chain, kit::Message message) const {
        set_name(message.descriptor.Format, "");
        message.descriptor.Persistence = work_ ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
        const kit::MessageId identifier = chain.put(output_, std::move(message));
        if (work_) {
            chain.commit();
        }
        return identifier;
    }

    kit::Connection connection_;
    kit::Queue input_;
    kit::Queue output_;
    std::optional<kit::UnitOfWork> work_;
    /// The last that was got.
    std::optional<kit::Message> message_;
};

class ChainingRequester : public Requester, Party {
public:
    ChainingRequester(const Settings& settings, std::size_t /*number*/)
        : Party(settings, "BENCH.REPLIES", "BENCH.REQUESTS") {}

    std::string_view round_trip(std::string_view body) override {
        kit::Message request{std::string{body}};
        request.descriptor.MsgType = MQMT_REQUEST;
        set_name(request.descriptor.ReplyToQ, input_.name());
        kit::Chain chain{connection_};
        message_ = chain.get_reply(input_, put(chain, std::move(request)), reply_patience);
        if (!message_) {
            fail("a reply never came");
        }
        if (work_) {
            work_->commit();
            work_.emplace(connection_);
        }
        return message_->body;
    }
};

class ChainingResponder : public Responder, Party {
public:
    explicit ChainingResponder(const Settings& settings)
        : Party(settings, "BENCH.REQUESTS", "BENCH.REPLIES") {}

    void answer_one() override {
        kit::Chain chain{connection_};
        if (message_) {
            kit::Message reply{std::move(message_->body)};
            reply.descriptor.MsgType = MQMT_REPLY;
            std::ranges::copy(message_->descriptor.MsgId, reply.descriptor.CorrelId);
            put(chain, std::move(reply));
        }
        message_ = chain.get(input_, responder_patience);
    }
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    return run_workload(argc, argv, driver_of<ChainingRequester, ChainingResponder>());
}
