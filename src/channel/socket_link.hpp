// The state machine of one socket: it agrees terms, starts and ends conversations, hands each its
// segments, and gives up on a peer that breaks the protocol or falls silent. Engine thread only.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "channel/compressing_transport.hpp"
#include "channel/conversation.hpp"
#include "channel/interleaver.hpp"
#include "channel/mobile_link.hpp"
#include "channel/outlet.hpp"
#include "channel/password_terms.hpp"
#include "channel/watchdog.hpp"

namespace quoin::channel {

/// With more than this unsent, a peer's next calls wait until it has read its replies.
inline constexpr std::size_t backlog_limit = 256 * 1024;

class SocketLink final : public Link, private MobileLink {
public:
    SocketLink(Environment& environment, Transport& transport, Peer peer);
    ~SocketLink() override;

    SocketLink(const SocketLink&) = delete;
    SocketLink& operator=(const SocketLink&) = delete;

    void receive(ByteView bytes) override;
    void drained() override;
    void end_for_tls_refresh() override;
    MobileLink* if_ready_to_move() override;

    /// Logs the cause, tells the peer, and closes.
    void end(const Ending& ending);

    /// How many of its conversations are connected, and whether any of those would reconnect.
    [[nodiscard]] std::size_t application_count() const;
    [[nodiscard]] bool is_reconnectable() const;

    // parting.cpp: this socket's share of what Service does when the queue manager ends.
    void announce_quiescing();
    void dismiss_if_at_rest();
    void dismiss();
    [[nodiscard]] bool is_dismissed() const { return is_dismissed_; }

private:
    friend class Roster;

    std::unique_ptr<wire::Compression> move_out() override;
    void on_malformed(const Error& error) override;

    Result<void> handle(const wire::Segment& segment);
    Result<void> negotiate(const wire::Segment& segment);
    void send_in_turns();
    Result<void> note_user(const wire::Segment& segment);
    Result<void> note_credentials(const wire::Segment& segment);
    Result<void> share_memory();
    Result<void> act_on_socket(const wire::Segment& segment);
    Result<void> pass_to_conversation(const wire::Segment& segment);
    Result<Conversation*> conversation_of(const wire::Segment& segment);

    [[nodiscard]] bool must_pause() const;
    void pause();
    void resume();
    void resume_soon();
    void end_if_asked();

    void watch();
    [[nodiscard]] Watchdog::Situation situation() const;

    /// The header of flows that concern the whole socket.
    [[nodiscard]] wire::SegmentHeader control_header() const;

    [[nodiscard]] bool is_performing_a_call() const;
    void close_if_dismissed();
    void close();
    void silence_conversations();
    void drop_conversations();

    CompressingTransport compressing_;
    Interleaver transport_{compressing_};
    Runtime& runtime_;
    Outlet outlet_;
    wire::SegmentScanner scanner_;
    std::map<std::uint32_t, Conversation> conversations_;
    PasswordTerms password_terms_;
    /// From the Java client's compatibility mode, which gives them once for the whole socket.
    std::optional<security::Credentials> socket_credentials_;
    /// What had been read when reading was paused.
    Bytes held_;
    Watchdog watchdog_;
    /// When a conversation was last seen to have a call or a unit of work.
    SteadyTime last_active_;
    WallTime started_ = runtime_.wall_time();
    TimerId timer_;
    std::optional<TimerId> resume_timer_;
    std::optional<TimerId> turn_timer_;
    bool paused_ = false;
    bool closed_ = false;
    bool is_dismissed_ = false;
    /// STOP CHANNEL has asked its applications to finish.
    bool is_stopping_ = false;
};

}  // namespace quoin::channel
