#include "mover/run.hpp"

#include <fmt/core.h>

#include "channel/outlet.hpp"
#include "engine/queue_manager.hpp"
#include "mover/switchboard.hpp"

namespace quoin::mover {
namespace {

using wire::SegmentType;
using wire::StatusCode;
namespace flag = wire::flag;

}  // namespace

Run::Run(Switchboard& switchboard, channel::Transport& transport, channel::Peer peer, Origin origin,
         Epilogue epilogue)
    : switchboard_(switchboard),
      surroundings_(switchboard.surroundings()),
      origin_(origin),
      epilogue_(std::move(epilogue)),
      status_{.state = State::binding,
              .connection_name = host_of(peer),
              .started = surroundings_.runtime.wall_time(),
              .peer = std::move(peer)},
      line_(transport, surroundings_.runtime, *this, status_),
      timer_(surroundings_.runtime) {}

Run::~Run() {
    // In TLS 1.3 a caller's certificate is judged after the caller has finished its handshake.
    const bool may_be_distrusted =
        origin_ != Origin::accepted && peer().tls && status_.counts.bytes_received == 0;
    finish(
        is_closing_
            ? cause_of_close_
            : Trouble{
                  amq::connection_closed,
                  fmt::format(
                      "the connection with {} was closed without a word; {}", peer().address,
                      may_be_distrusted
                          ? "if the partner does not trust this end's certificate, the log says so"
                          : "the partner has ended, or the network has failed")});
}

void Run::drained() {
    if (!is_finished_ && !is_closing_) {
        phases_.back()->drained();
    }
}

void Run::end_for_tls_refresh() {
    end({amq::stopped, "REFRESH SECURITY TYPE(SSL) ends every TLS channel",
         StatusCode::tls_refresh});
}

void Run::assume(Settings settings) {
    settings_ = std::move(settings);
    Status status = status_at_rest(settings_);
    status.state = State::binding;
    status.started = status_.started;
    status.counts = status_.counts;
    status.peer = std::move(status_.peer);
    if (origin_ == Origin::accepted) {
        status.connection_name = host_of(*status.peer);
    }
    status_ = std::move(status);
    if (origin_ != Origin::ping) {
        switchboard_.enrol(*this);
    }
}

void Run::agree(const wire::InitialData& terms, std::int32_t partner_encoding) {
    status_.terms = terms;
    status_.partner = terms.queue_manager;
    partner_encoding_ = partner_encoding;
    line_.agree(terms);
}

bool Run::connect(security::Identity identity) {
    if (const Checked<void> is_alone = switchboard_.make_way_for(*this); !is_alone) {
        end(is_alone.error());
        return false;
    }
    engine::QueueManager& queue_manager = surroundings_.queue_manager;
    status_.user = identity.user;
    auto connection = queue_manager.connect({.user = UserName{identity.user},
                                             .name = ApplicationName{settings_.channel.view()},
                                             .type = MQAT_QMGR,
                                             .identity = std::move(identity),
                                             .is_internal = true});
    if (!connection) {
        end(failed_call(amq::cannot_connect, "connect to its own queue manager",
                        connection.error()),
            "the channel's user may not connect");
        return false;
    }
    connection_ = std::move(*connection);
    return true;
}

void Run::note_running() {
    has_run_ = true;
    status_.state = State::running;
    switchboard_.note_running(*this);
}

void Run::on_segment(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    if (header.type == SegmentType::initial_data) {
        is_partner_quoin_ = wire::is_quoin(segment.reader().read<wire::InitialData>().product);
    }
    if (header.type == SegmentType::status && header.has(flag::close_channel)) {
        note_closing(segment);
    } else if (header.type == SegmentType::explanation) {
        explanation_ = channel::printable(segment.reader().read<wire::Explanation>().text);
    } else if (header.type == SegmentType::heartbeat && header.has(flag::confirm)) {
        line_.send(SegmentType::heartbeat, flag::whole, wire::Nothing{});
    } else if (header.type != SegmentType::user_data) {
        phases_.back()->receive(segment);
    }
}

void Run::note_closing(const wire::Segment& segment) {
    const StatusCode code = segment.reader().read<wire::Status>().code;
    // Only the sending end knows when there is nothing more to do.
    const bool is_expected = !segment.header.has(flag::error) && receives(settings_.kind);
    // Only of Quoin is it known that this code never follows a commit that went unanswered.
    if (code == StatusCode::cannot_store && is_partner_quoin_) {
        phases_.back()->note_rejection();
    }
    line_.hang_up();
    finish(is_expected ? std::nullopt : std::optional{partners_refusal(code, explanation_)});
}

void Run::wind_down() {
    if (!is_finished_ && !is_closing_ && !std::exchange(is_winding_down_, true)) {
        phases_.back()->wind_down();
    }
}

void Run::close(StatusCode code, std::optional<Trouble> cause) {
    is_closing_ = true;
    timer_.cancel();
    lifeline_.cut();
    cause_of_close_ = std::move(cause);
    status_.state = State::stopping;
    line_.send(SegmentType::status, flag::whole | flag::close_channel, wire::Status{code});
    line_.part();
}

void Run::end(const Trouble& trouble, std::string_view told) {
    if (is_partner_quoin_) {
        line_.send(SegmentType::explanation, flag::whole,
                   wire::Explanation{std::string{told.empty() ? trouble.text : told}});
    }
    line_.send(SegmentType::status, flag::whole | flag::error | flag::close_channel,
               wire::Status{trouble.code});
    line_.part();
    finish(trouble);
}

void Run::break_off() {
    line_.send(SegmentType::status, flag::whole | flag::error | flag::close_channel,
               wire::Status{StatusCode::closed});
    line_.part();
    finish(std::nullopt);
}

void Run::finish(const std::optional<Trouble>& trouble) {
    if (std::exchange(is_finished_, true)) {
        return;
    }
    timer_.cancel();
    lifeline_.cut();
    switchboard_.strike_off(*this);
    // The channel is idle before its queue is closed, which may trigger it again.
    if (epilogue_) {
        std::exchange(epilogue_, nullptr)(trouble);
    } else {
        switchboard_.note_end({status_, origin_ == Origin::dialed, has_run_, trouble});
    }
    connection_.reset();
}

void Run::when_current(Job job) const {
    surroundings_.queue_manager.when_current(guard(std::move(job)));
}

void Run::warn(std::string_view text) const {
    surroundings_.diagnostics.warning(
        channel::printable(fmt::format("Channel {}: {}", settings_.channel.view(), text)));
}

void refuse_out_of_turn(Run& run, const wire::Segment& segment) {
    run.end(broken_protocol(fmt::format("it sent a flow of type 0x{:02X} out of turn",
                                        static_cast<unsigned>(segment.header.type))));
}

}  // namespace quoin::mover
