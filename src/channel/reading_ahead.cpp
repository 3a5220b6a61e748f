// A batch of gets for Quoin's library. IBM's client has its messages pushed instead.

#include "channel/conversation.hpp"
#include "channel/get_request.hpp"
#include "wire/read_ahead.hpp"

namespace quoin::channel {

void Conversation::read_ahead(Call& call) {
    get_ = call.fields.read<wire::GetCall>();
    call.fields.require((get_.options.options & wire::not_read_ahead) == 0);
    if (!call.fields.ok()) {
        return;
    }
    get_.options.options &= ~(MQGMO_WAIT | MQGMO_ACCEPT_TRUNCATED_MSG);
    // Later gets may have other buffers, so each message is taken and converted whole.
    get_.length = wire::largest_message;
    engine::GetRequest request = channel::request_for(get_, outlet_);
    request.is_read_ahead = true;
    // The batch is a copy, and a long message gains nothing from being in one.
    request.transfer_limit = std::min(request.transfer_limit, wire::read_ahead_size);

    struct Progress {
        wire::Writer batch;
        bool is_getting = false;
        bool is_last = false;
        /// A get that has to wait for the disk ends the batch, and sends it.
        bool is_left_to_get = false;
    };
    const auto progress = std::make_shared<Progress>();
    while (!progress->is_getting && !progress->is_last) {
        progress->is_getting = true;
        connection_->get(engine::HandleId{handle_}, request,
                         [this, progress](const Outcome<engine::Delivery>& delivery) {
                             progress->is_getting = false;
                             progress->is_last = !add_to_batch(progress->batch, delivery);
                             if (progress->is_left_to_get) {
                                 send_batch(progress->batch);
                             }
                         });
    }
    progress->is_left_to_get = progress->is_getting;
    if (!progress->is_left_to_get) {
        send_batch(progress->batch);
    }
}

/// Whatever keeps a message out is for the next plain get to report.
bool Conversation::add_to_batch(wire::Writer& batch,
                                const Outcome<engine::Delivery>& delivery) const {
    if (!delivery) {
        return false;
    }
    wire::GetCall fields = get_;
    GetReply reply{fields};
    const ByteView body = fill(reply, *delivery);
    batch(delivery->warning, reply);
    batch.raw(body);
    return batch.position() < wire::read_ahead_size;
}

void Conversation::send_batch(const wire::Writer& batch) {
    answer(wire::ReadAheadBatch{batch.order(), static_cast<std::uint32_t>(batch.position())},
           Reason::none, batch.view());
}

}  // namespace quoin::channel
