#include "tests/support/network/impostor.hpp"

#include <array>
#include <stdexcept>

#include "message/transmission.hpp"

namespace quoin::simulation {

using wire::SegmentType;
namespace flag = wire::flag;

Bytes transmission_of(std::string_view data, const message::Descriptor& descriptor) {
    message::Transmission message{QueueName{"IN"}, QueueManagerName{"B"}, descriptor, {}};
    message.descriptor.priority = 0;
    message.descriptor.ccsid = 1208;
    Bytes bytes;
    message::encode_headers(message, bytes);
    bytes.insert(bytes.end(), bytes_of(data).begin(), bytes_of(data).end());
    return bytes;
}

Bytes encode_message(std::int32_t sequence_number, std::uint64_t batch, ByteView transmission) {
    const auto length = static_cast<std::uint32_t>(transmission.size());
    return encode_flow({.type = SegmentType::message, .batch = batch},
                       wire::MessageHeader{sequence_number, length, 0, length}, transmission);
}

class Impostor::Ear final : public channel::Link {
public:
    Ear(Impostor& owner, channel::Transport& transport) : owner_(owner), transport_(transport) {}

    ~Ear() override {
        if (owner_.transport_ == &transport_) {
            owner_.transport_ = nullptr;
        }
    }

    void receive(ByteView bytes) override {
        while (const auto segment = scanner_.next(bytes, wire::largest_segment).value()) {
            owner_.heard.push_back(
                {segment->header, {segment->payload.begin(), segment->payload.end()}});
        }
    }
    void drained() override {}
    void end_for_tls_refresh() override {}

private:
    Impostor& owner_;
    channel::Transport& transport_;
    wire::SegmentScanner scanner_;
};

Impostor::Impostor(World& world, std::string host)
    : terms{.capabilities = wire::capability::sequence_numbers | wire::capability::conversion |
                            wire::capability::splitting | wire::capability::fast_messages,
            .batch_size = 50,
            .message_limit = 4 * 1024 * 1024,
            .sequence_wrap = 999'999'999,
            .channel = ChannelName{"A.B"},
            .queue_manager = QueueManagerName{host},
            .heartbeat_seconds = 300},
      world_(world),
      host_(std::move(host)) {
    world.network.listeners[host_] = [this](channel::Transport& transport, channel::Peer peer) {
        return on_connected(transport, std::move(peer));
    };
}

Impostor::~Impostor() {
    world_.network.lose(host_, true);
}

std::unique_ptr<channel::Link> Impostor::on_connected(channel::Transport& transport,
                                                      channel::Peer /*peer*/) {
    transport_ = &transport;
    return std::make_unique<Ear>(*this, transport);
}

void Impostor::on_failed(int /*number*/, std::string cause) {
    throw std::logic_error{cause};
}

void Impostor::call(const std::string& other) {
    const auto attempt = world_.network.dial(host_, {.connection_name = other}, *this);
    world_.settle();
}

void Impostor::send(ByteView bytes) {
    if (is_connected()) {
        transport_->send(std::array{channel::Piece{bytes}});
    }
    world_.settle();
}

void Impostor::hang_up() {
    if (is_connected()) {
        transport_->close();
    }
    world_.settle();
}

void Impostor::begin_sending_to(const std::string& other) {
    call(other);
    send({.type = SegmentType::initial_data, .flags = flag::whole | flag::confirm}, terms);
    send({.type = SegmentType::resynchronise, .flags = flag::whole | flag::confirm},
         wire::SequenceNumber{});
}

void Impostor::begin_receiving(const engine::BatchMark& mark) {
    world_.settle();
    send({.type = SegmentType::initial_data}, terms);
    send({.type = SegmentType::resynchronise, .batch = mark.id},
         wire::SequenceNumber{mark.sequence_number});
}

}  // namespace quoin::simulation
