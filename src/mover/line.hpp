// The socket of a message channel, as segments: it cuts what arrives, gathers what leaves, and
// keeps up the heartbeat. Engine thread only.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "channel/compressing_transport.hpp"
#include "channel/mobile_link.hpp"
#include "mover/status.hpp"
#include "mover/surroundings.hpp"
#include "wire/transfer.hpp"

namespace quoin::mover {

/// How long two ends have to agree on terms, and a partner to close its end when asked.
inline constexpr std::chrono::seconds greeting_limit{30};
inline constexpr std::chrono::seconds parting_limit{10};

class Line final : private channel::MobileLink {
public:
    class Listener {
    public:
        virtual ~Listener() = default;

        /// The segment lasts until this returns.
        virtual void on_segment(const wire::Segment& segment) = 0;
        /// The listener then parts or hangs up.
        virtual void on_trouble(Trouble trouble) = 0;
    };

    Line(channel::Transport& transport, Runtime& runtime, Listener& listener, Status& status);

    /// From now on these are in force.
    void agree(const wire::InitialData& terms);

    void receive(ByteView bytes);
    channel::MobileLink* if_ready_to_move();

    /// Between these two the listener hears no segment. Heartbeats still go out.
    void hold() { is_held_ = true; }
    void release();

    /// Sends a flow, and whatever has been gathered before it.
    void send(wire::SegmentType type, std::uint8_t flags, const auto& fields,
              std::uint64_t batch = 0) {
        fields_.restart(wire::native_order);
        fields_(fields);
        gather({.type = type, .flags = flags, .batch = batch}, {});
        flush();
    }

    /// Gathers one segment of a message. Only the first has the message's `headers`.
    void add_piece(std::uint8_t flags, std::uint64_t batch, const wire::MessageHeader& start,
                   ByteView headers, ByteView data);

    /// What one segment has room for, of a message's headers and data.
    [[nodiscard]] std::size_t piece_limit() const;

    void flush();

    /// The request goes on the batch's last segment if that was still there to be kept back, and
    /// otherwise costs a flow of its own. Call the first, and later the second.
    void flush_but_for_last_piece();
    void ask_for_confirmation(std::uint64_t batch);

    /// Whether enough has been gathered for one write, and whether the socket is behind.
    [[nodiscard]] bool is_full() const;
    [[nodiscard]] bool is_congested() const { return transport_.backlog() > 0; }

    /// Brings the status up to date. An I/O thread compresses some time after the `flush`.
    void note_compression();

    [[nodiscard]] SteadyTime last_heard() const { return heard_; }

    /// Sends and heeds no more, and leaves it to the partner to close, within a limit. To close
    /// first could destroy what has not yet been read.
    void part();
    void hang_up();

private:
    enum class Stage : std::uint8_t { open, parting, closed };

    std::unique_ptr<wire::Compression> move_out() override { return transport_.release(); }
    void on_malformed(const Error& error) override;

    /// One segment, of `fields_` and then `data`.
    void gather(wire::SegmentHeader header, ByteView data);
    /// Sends so many bytes of `output_`, and drops the rest.
    void flush(std::size_t size);
    void resume();
    void watch();

    channel::CompressingTransport transport_;
    Runtime& runtime_;
    Listener& listener_;
    Counts& counts_;
    wire::CompressionStatus& figures_;
    /// What `counts_` has allowed for.
    wire::CompressionFigures noted_;
    wire::SegmentScanner scanner_;
    wire::Writer fields_;
    wire::Writer output_;
    /// Where in `output_` the latest segment of a message starts.
    std::optional<std::size_t> last_piece_;
    Bytes kept_piece_;
    /// What had been read when reading was paused.
    Bytes unread_;
    std::size_t segment_limit_ = wire::largest_segment;
    std::chrono::seconds heartbeat_{};
    SteadyTime heard_ = runtime_.steady_time();
    SteadyTime spoke_ = heard_;
    Timer timer_{runtime_};
    Lifeline lifeline_;
    Stage stage_ = Stage::open;
    bool is_agreed_ = false;
    bool is_held_ = false;
    bool is_paused_ = false;
};

}  // namespace quoin::mover
