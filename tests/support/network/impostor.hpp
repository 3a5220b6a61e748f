// A host that speaks a message channel's protocol as a test tells it to, rightly or wrongly.
#pragma once

#include "tests/support/network/world.hpp"
#include "wire/transfer.hpp"

namespace quoin::simulation {

struct Flow {
    wire::SegmentHeader header;
    Bytes payload;

    [[nodiscard]] wire::Reader reader() const { return {payload, header.order}; }
};

Bytes encode_flow(const wire::SegmentHeader& header, const auto& fields, ByteView data = {}) {
    wire::Writer body{header.order};
    body(fields);
    body.raw(data);
    wire::Writer whole{header.order};
    wire::encode_header(whole, header, body.position());
    whole.raw(body.view());
    return {whole.view().begin(), whole.view().end()};
}

/// The MQXQH and data of a message for the queue IN at B.
Bytes transmission_of(std::string_view data, const message::Descriptor& descriptor = persistent);

/// A whole message, in one segment.
Bytes encode_message(std::int32_t sequence_number, std::uint64_t batch, ByteView transmission);

/// It has one connection at a time, for the channel A.B, and answers any call.
class Impostor final : private mover::Dialer::Caller {
public:
    Impostor(World& world, std::string host);
    ~Impostor() override;

    Impostor(const Impostor&) = delete;
    Impostor& operator=(const Impostor&) = delete;

    // These let the world settle before they return.

    void call(const std::string& other);
    void send(ByteView bytes);
    void send(const wire::SegmentHeader& header, const auto& fields) {
        send(encode_flow(header, fields));
    }
    void hang_up();

    /// A valid start as a sender, up to its first message.
    void begin_sending_to(const std::string& other);
    /// A valid start as a receiver that has been called, and whose last batch ended at `mark`.
    void begin_receiving(const engine::BatchMark& mark = {});

    [[nodiscard]] bool is_connected() const { return transport_ != nullptr; }
    [[nodiscard]] channel::Transport& transport() const { return *transport_; }

    /// Terms that a channel with the usual attributes accepts as they are.
    wire::InitialData terms;
    std::vector<Flow> heard;

private:
    class Ear;

    std::unique_ptr<channel::Link> on_connected(channel::Transport& transport,
                                                channel::Peer peer) override;
    void on_failed(int number, std::string cause) override;

    World& world_;
    std::string host_;
    channel::Transport* transport_ = nullptr;
};

}  // namespace quoin::simulation
