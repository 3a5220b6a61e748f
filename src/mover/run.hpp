// One run of a channel: all that happens on one socket, which owns it. It begins with a greeting,
// and goes on as a ping, a receiver, or a resynchronisation and then a sender. Engine thread only.
//
// A run may finish long before its socket closes, and within any call. So finishing destroys no
// phase: it takes away the means by which one could be woken.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/connection.hpp"
#include "mover/line.hpp"
#include "mover/settings.hpp"

namespace quoin::mover {

class Switchboard;

class Phase {
public:
    virtual ~Phase() = default;

    /// Has all but the flows that end a run.
    virtual void receive(const wire::Segment& segment) = 0;
    virtual void drained() {}
    /// The partner is closing because of a message for which it has no place.
    virtual void note_rejection() {}
    /// Ends the run, when that loses nothing.
    virtual void wind_down() = 0;
};

/// Why there is a socket.
enum class Origin : std::uint8_t { accepted, dialed, ping };

class Run final : public channel::Link, private Line::Listener {
public:
    /// Hears how a ping has ended. The switchboard hears of any other run.
    using Epilogue = Callback<const std::optional<Trouble>&>;

    Run(Switchboard& switchboard, channel::Transport& transport, channel::Peer peer, Origin origin,
        Epilogue epilogue = nullptr);
    ~Run() override;

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    void receive(ByteView bytes) override { line_.receive(bytes); }
    void drained() override;
    void end_for_tls_refresh() override;
    channel::MobileLink* if_ready_to_move() override { return line_.if_ready_to_move(); }

    /// A phase is kept when the next begins, since it is still in the middle of a call.
    template <typename Next, typename... Arguments>
    void begin(Arguments&&... arguments) {
        auto next = std::make_unique<Next>(*this, std::forward<Arguments>(arguments)...);
        Next& phase = *next;
        phases_.push_back(std::move(next));
        phase.start();
    }

    /// From now on it is an instance of this channel.
    void assume(Settings settings);
    /// `terms` bear the partner's name, code page and product.
    void agree(const wire::InitialData& terms, std::int32_t partner_encoding);
    /// Takes the place of any older instance, and connects to the engine. False if it has ended
    /// instead.
    bool connect(security::Identity identity);
    void note_running();

    /// For STOP CHANNEL, and the end of the queue manager.
    void wind_down();

    /// Ends it in good order. It has finished when the partner has read all, and closed.
    void close(wire::StatusCode code, std::optional<Trouble> cause = std::nullopt);
    /// Ends it at once and backs out its work. The partner is told `told`, or else the whole text.
    void end(const Trouble& trouble, std::string_view told = {});
    /// The same for STOP CHANNEL MODE(FORCE), which is no error at this end.
    void break_off();

    [[nodiscard]] Switchboard& switchboard() const { return switchboard_; }
    [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
    [[nodiscard]] Origin origin() const { return origin_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const channel::Peer& peer() const { return status_.peer.value(); }
    [[nodiscard]] const wire::InitialData& terms() const { return status_.terms.value(); }
    [[nodiscard]] std::int32_t partner_encoding() const { return partner_encoding_; }
    [[nodiscard]] const Status& status() const { return status_; }
    [[nodiscard]] Status& status() { return status_; }
    [[nodiscard]] Line& line() { return line_; }
    [[nodiscard]] bool is_connected() const { return connection_ != nullptr; }
    [[nodiscard]] bool has_run() const { return has_run_; }
    [[nodiscard]] bool is_finished() const { return is_finished_; }
    [[nodiscard]] bool is_winding_down() const { return is_winding_down_; }

    /// Only between `connect` and the finish.
    [[nodiscard]] engine::Connection& connection() const { return *connection_; }

    // What these are given never runs once it has finished, or is closing.
    [[nodiscard]] Job guard(auto work) const { return lifeline_.guard(std::move(work)); }
    void when_current(Job job) const;
    [[nodiscard]] Timer& timer() { return timer_; }

    /// Logs something about one message.
    void warn(std::string_view text) const;

private:
    void on_segment(const wire::Segment& segment) override;
    void on_trouble(Trouble trouble) override { end(trouble); }
    void note_closing(const wire::Segment& segment);
    void finish(const std::optional<Trouble>& trouble);

    Switchboard& switchboard_;
    const Surroundings& surroundings_;
    Origin origin_;
    Epilogue epilogue_;
    Settings settings_;
    Status status_;
    Line line_;
    Timer timer_;
    Lifeline lifeline_;
    std::unique_ptr<engine::Connection> connection_;
    std::vector<std::unique_ptr<Phase>> phases_;
    /// What the partner said just before its last flow.
    std::string explanation_;
    /// How it will have ended, once a close in good order is over.
    std::optional<Trouble> cause_of_close_;
    std::int32_t partner_encoding_ = MQENC_NATIVE;
    bool is_partner_quoin_ = false;
    bool has_run_ = false;
    bool is_winding_down_ = false;
    bool is_closing_ = false;
    bool is_finished_ = false;
};

/// Reads a flow, or else ends the run.
template <typename Flow>
std::optional<Flow> read_flow(Run& run, const wire::Segment& segment, std::string_view what) {
    wire::Reader reader = segment.reader();
    auto flow = reader.read<Flow>();
    if (!reader.ok()) {
        run.end(broken_protocol(std::string{what} + " is malformed"));
        return std::nullopt;
    }
    return flow;
}

/// Ends the run, because of a flow that has no place here.
void refuse_out_of_turn(Run& run, const wire::Segment& segment);

}  // namespace quoin::mover
