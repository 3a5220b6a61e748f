// A client that is its own socket: it speaks to a link directly, and keeps what the link sends.
#pragma once

#include <deque>
#include <memory>
#include <utility>

#include "base/invariant.hpp"
#include "channel/service.hpp"
#include "engine/channel_rule_store.hpp"
#include "engine/queue_manager.hpp"
#include "wire/calls.hpp"
#include "wire/control.hpp"
#include "wire/splitting.hpp"

namespace quoin::channel::testing {

/// The clients use SYSTEM.DEF.SVRCONN, which a default rule closes.
inline void open_system_channels(engine::QueueManager& queue_manager) {
    engine::ChannelRuleStore& store = queue_manager.channel_rules();
    const auto key = store.book().mapping_for({.channel = "SYSTEM.DEF.SVRCONN"}).rule->key();
    store.erase({&key, 1});
}

/// Keeps a command's completion, for the test to run when it likes.
class PendingAdministration final : public Administration {
public:
    void run_command(std::string_view text, std::string_view /*requester*/,
                     const security::Identity& /*identity*/,
                     Callback<wire::CommandResponse> done) override {
        command = text;
        finish = std::move(done);
    }
    void stop(wire::StopMode mode, std::string_view /*requester*/) override { stopped = mode; }
    std::string status() override { return "well"; }

    std::string command;
    Callback<wire::CommandResponse> finish;
    std::optional<wire::StopMode> stopped;
};

struct Received {
    wire::SegmentHeader header;
    Bytes payload;

    [[nodiscard]] wire::Reader reader() const { return {payload, header.order}; }
    [[nodiscard]] wire::CallHeader call() const { return reader().read<wire::CallHeader>(); }
};

class Client final : public Transport {
public:
    explicit Client(Service& service, Peer peer = {.address = "127.0.0.1(1)"})
        : link(service.accept(*this, std::move(peer))) {}

    /// The link goes first, while its transport is whole.
    ~Client() override { link.reset(); }

    void send(std::span<const Piece> pieces) override {
        invariant(!closed, "nothing is sent after a close");
        for (const Piece& piece : pieces) {
            unread += is_reading ? 0 : piece.bytes.size();
            ByteView bytes = piece.bytes;
            while (const auto segment = scanner_.next(bytes, wire::largest_segment).value()) {
                received.push_back(
                    {segment->header, {segment->payload.begin(), segment->payload.end()}});
            }
        }
        invariant(!scanner_.is_within_segment(), "a write is of whole segments");
    }
    [[nodiscard]] std::size_t backlog() const override { return unread; }
    void pause_reading() override { paused = true; }
    void resume_reading() override { paused = false; }
    void close() override { closed = true; }

    [[nodiscard]] wire::SegmentHeader header(wire::SegmentType type) const {
        return {.kind = offer.conversations > 0 ? wire::HeaderKind::conversation
                                                : wire::HeaderKind::plain,
                .conversation = conversation,
                .type = type,
                .flags = static_cast<std::uint8_t>(wire::flag::whole | extra_flags)};
    }

    Bytes encode_flow(const wire::SegmentHeader& start, const auto& fields) {
        outgoing_.restart(order, wire::largest_segment);
        outgoing_.add_flow(start, fields);
        return encoded();
    }

    Bytes encode_call(wire::SegmentType type, std::int32_t handle, const auto& fields,
                      ByteView data = {}) {
        return encode_call(type, wire::CallHeader{.handle = handle}, fields, data);
    }

    Bytes encode_call(wire::SegmentType type, const wire::CallHeader& start, const auto& fields,
                      ByteView data = {}) {
        outgoing_.restart(order, wire::largest_segment);
        outgoing_.add_call(header(type), start, fields, data);
        return encoded();
    }

    void flow(wire::SegmentType type, const auto& fields) {
        link->receive(encode_flow(header(type), fields));
    }

    void call(wire::SegmentType type, std::int32_t handle, const auto& fields, ByteView data = {}) {
        link->receive(encode_call(type, handle, fields, data));
    }

    /// Starts a conversation, and makes it the one that later calls use.
    void start_conversation(std::uint32_t id) {
        conversation = id;
        flow(wire::SegmentType::socket_action,
             wire::SocketAction{id, wire::SocketAction::Kind::start});
    }

    void read_backlog() {
        unread = 0;
        link->drained();
    }

    /// Terms that the default channel accepts as they are.
    wire::InitialData offer{
        .capabilities = wire::capability::mqi_calls | wire::capability::synchronous_get,
        .message_limit = 4 * 1024 * 1024,
        .channel = ChannelName{"SYSTEM.DEF.SVRCONN"},
        .heartbeat_seconds = 300,
        .conversations = 10,
        .product = wire::Product{"TEST00000000"},
    };
    wire::ByteOrder order = wire::native_order;
    std::uint32_t conversation = 1;
    std::uint8_t extra_flags = 0;

    std::deque<Received> received;
    bool is_reading = true;
    std::size_t unread = 0;
    bool paused = false;
    bool closed = false;
    std::unique_ptr<Link> link;

private:
    Bytes encoded() {
        Bytes all;
        for (const wire::Outgoing::Part& part : outgoing_.parts()) {
            all.insert(all.end(), part.bytes.begin(), part.bytes.end());
        }
        return all;
    }

    wire::Outgoing outgoing_;
    wire::SegmentScanner scanner_;
};

}  // namespace quoin::channel::testing
