#include "channel/socket_link.hpp"

#include <utility>

#include <fmt/core.h>

#include "channel/tls_rules.hpp"
#include "wire/key_reset.hpp"

namespace quoin::channel {
namespace {

using wire::SegmentType;
using wire::StatusCode;
namespace flag = wire::flag;

constexpr std::uint32_t first_conversation = 1;

template <typename Flow>
Result<Flow> decode(const wire::Segment& segment, std::string_view what) {
    wire::Reader reader = segment.reader();
    auto flow = reader.read<Flow>();
    if (!reader.ok()) {
        return fail(fmt::format("{} is malformed", what));
    }
    return flow;
}

std::string no_application() {
    return fmt::format("no application connected within {} seconds", handshake_limit.count());
}

}  // namespace

SocketLink::SocketLink(Environment& environment, Transport& transport, Peer peer)
    : compressing_(transport),
      runtime_(environment.runtime),
      outlet_(environment, transport_, std::move(peer), [this] { resume_soon(); }),
      watchdog_(runtime_.steady_time()),
      timer_(runtime_.at(watchdog_.deadline(), [this] { watch(); })) {
    environment.links.emplace(&outlet_, this);
}

SocketLink::~SocketLink() {
    outlet_.environment().links.erase(&outlet_);
    runtime_.cancel(timer_);
    drop_conversations();
    for (const std::optional<TimerId>& timer : {resume_timer_, turn_timer_}) {
        if (timer) {
            runtime_.cancel(*timer);
        }
    }
}

void SocketLink::receive(ByteView bytes) {
    watchdog_.hear(runtime_.steady_time());
    if ((outlet_.is_held_up() || paused_) && !closed_) {
        paused_ = true;
        transport_.pause_reading();
    }
    // Whoever asked for the end may have been answered already, so no more calls are served.
    end_if_asked();
    wire::Compression::Buffer expanded;
    while (!bytes.empty() && !closed_ && !paused_) {
        const auto segment = wire::next_segment(scanner_, bytes, outlet_.terms().segment_limit,
                                                compressing_.compression(), expanded);
        const Result<void> handled = segment.and_then(
            [&](const auto& whole) { return whole ? handle(*whole) : Result<void>{}; });
        if (!handled) {
            on_malformed(handled.error());
        } else if (!closed_ && must_pause()) {
            pause();
        }
    }
    if (paused_) {
        held_.insert(held_.end(), bytes.begin(), bytes.end());
    }
}

void SocketLink::drained() {
    watchdog_.hear(runtime_.steady_time());
    transport_.refill();
    close_if_dismissed();
    resume();
}

void SocketLink::end_for_tls_refresh() {
    outlet_.end_soon(
        {StatusCode::tls_refresh, "REFRESH SECURITY TYPE(SSL) ends every TLS channel"});
}

MobileLink* SocketLink::if_ready_to_move() {
    const bool is_ready =
        outlet_.is_agreed() && !closed_ && !paused_ && !scanner_.is_within_segment();
    return is_ready ? this : nullptr;
}

std::unique_ptr<wire::Compression> SocketLink::move_out() {
    send_in_turns();
    return compressing_.release();
}

void SocketLink::on_malformed(const Error& error) {
    end({StatusCode::protocol_error, error.message});
}

bool SocketLink::must_pause() const {
    return outlet_.is_held_up() || transport_.excess() > backlog_limit;
}

void SocketLink::pause() {
    paused_ = true;
    // The rest of a chain has usually come with it, and its client now only waits.
    if (!outlet_.is_within_chain()) {
        transport_.pause_reading();
    }
}

void SocketLink::resume() {
    if (paused_ && !closed_ && !must_pause()) {
        paused_ = false;
        transport_.resume_reading();
        receive(std::exchange(held_, {}));
    }
}

void SocketLink::end_if_asked() {
    // A get in progress has its message sent first, and then wakes the link again.
    if (outlet_.ending() && !closed_ && !outlet_.is_held_up()) {
        end(*outlet_.ending());
    }
}

void SocketLink::resume_soon() {
    // A timer, unlike `soon`, can be cancelled if the link goes first.
    if ((paused_ || outlet_.ending()) && !resume_timer_) {
        resume_timer_ = runtime_.at(runtime_.steady_time(), [this] {
            resume_timer_.reset();
            end_if_asked();
            resume();
        });
    }
}

Result<void> SocketLink::handle(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    outlet_.traffic().count(segment);
    if (header.type == SegmentType::status) {
        if (header.has(flag::close_channel | flag::error)) {
            close();
        }
        return {};
    }
    if (outlet_.is_agreed() == (header.type == SegmentType::initial_data)) {
        return fail(outlet_.is_agreed() ? "terms were offered after they had been agreed"
                                        : "the peer did not begin by offering terms");
    }
    switch (header.type) {
        case SegmentType::initial_data:
            return negotiate(segment);
        case SegmentType::user_data:
            return note_user(segment);
        case SegmentType::heartbeat:
            if (header.has(flag::confirm)) {
                outlet_.send_flow(header, SegmentType::heartbeat, flag::whole, wire::Nothing{});
            }
            return {};
        case SegmentType::credentials:
            return note_credentials(segment);
        case SegmentType::socket_action:
            return act_on_socket(segment);
        case SegmentType::share_memory:
            return share_memory();
        default:
            return pass_to_conversation(segment);
    }
}

Result<void> SocketLink::negotiate(const wire::Segment& segment) {
    const auto offer = decode<wire::InitialData>(segment, "the offer of terms");
    if (!offer) {
        return failure_of(offer);
    }
    outlet_.note_offer(*offer);
    const auto rules = admit(outlet_.environment(), outlet_.peer(), *offer);
    const auto allowed = rules.and_then([&](const ChannelRules&) {
        return check_key_reset(outlet_.peer(), wire::key_reset_count_in(segment.reader()));
    });
    if (!allowed) {
        end(allowed.error());
        return {};
    }
    const engine::QueueManager& queue_manager = outlet_.environment().queue_manager;
    wire::InitialData answer = answer_to(*offer, *rules);
    answer.queue_manager = queue_manager.name();
    answer.queue_manager_id = ShortText<48>{queue_manager.definition().text(MQCA_Q_MGR_IDENTIFIER)};
    const bool agreed = answer.objections == 0 && answer.refused == 0;
    const wire::InitialData shown =
        agreed ? asking_for_clear_passwords(answer, *offer, outlet_.peer()) : answer;
    outlet_.send_flow(segment.header, SegmentType::initial_data, agreed ? 0 : flag::error, shown);
    if (agreed) {
        password_terms_ = {shown, *offer, outlet_.peer()};
        outlet_.agree(answer, *rules);
        compressing_.start(outlet_.terms(), runtime_);
        if (compressing_.compression() != nullptr) {
            send_in_turns();
        }
        watchdog_.set_heartbeat(std::chrono::seconds{answer.heartbeat_seconds});
        conversations_.try_emplace(first_conversation, outlet_);
    }
    return {};
}

void SocketLink::send_in_turns() {
    transport_.pace([this] {
        if (!turn_timer_) {
            turn_timer_ = runtime_.at(runtime_.steady_time(), [this] {
                turn_timer_.reset();
                if (!closed_) {
                    drained();
                }
            });
        }
    });
}

Result<void> SocketLink::note_user(const wire::Segment& segment) {
    return decode<wire::UserData>(segment, "the user's identity").map([&](const auto& user) {
        outlet_.note_claimed_user(user.long_name.empty() ? user.short_name
                                                         : UserName{user.long_name.view()});
        socket_credentials_ = password_terms_.read(user);
    });
}

Result<void> SocketLink::note_credentials(const wire::Segment& segment) {
    const auto flow = decode<wire::Credentials>(segment, "the flow of credentials");
    if (!flow) {
        return failure_of(flow);
    }
    return conversation_of(segment).map([&](Conversation* conversation) {
        socket_credentials_.reset();
        conversation->note_credentials(password_terms_.read(*flow));
        // This only says that they arrived. MQCONN gives the verdict.
        outlet_.send_flow(segment.header, SegmentType::status, flag::accepted, wire::Nothing{});
    });
}

Result<void> SocketLink::share_memory() {
    if (!outlet_.is_local() || !outlet_.peer_is_quoin() || outlet_.traffic().calls > 1) {
        return fail("only a local connection may share memory, and only before its first call");
    }
    transport_.share_memory();
    return {};
}

Result<void> SocketLink::act_on_socket(const wire::Segment& segment) {
    using Kind = wire::SocketAction::Kind;
    const auto action = decode<wire::SocketAction>(segment, "a socket action");
    if (!action) {
        return failure_of(action);
    }
    if (action->kind == Kind::end) {
        conversations_.erase(action->conversation);
        compressing_.forget_conversation(action->conversation);
        if (segment.header.has(flag::close_channel)) {
            close();
        }
        return {};
    }
    if (action->kind == wire::key_reset_wanted) {
        // In TLS 1.3 keys change between any two records, so nothing has to pause.
        outlet_.send_flow(control_header(), SegmentType::socket_action, flag::whole,
                          wire::SocketAction{.kind = wire::key_reset_ready});
        return {};
    }
    if (action->kind == wire::key_reset_done) {
        return {};
    }
    if (action->kind != Kind::start) {
        return fail(fmt::format("socket action {} is unknown", static_cast<int>(action->kind)));
    }
    if (conversations_.size() >= outlet_.terms().conversations) {
        return fail(fmt::format("the client started more conversations than the {} agreed",
                                outlet_.terms().conversations));
    }
    if (!conversations_.try_emplace(action->conversation, outlet_).second) {
        return fail(fmt::format("conversation {} was started twice", action->conversation));
    }
    outlet_.send_flow(
        {.kind = wire::HeaderKind::conversation, .conversation = action->conversation},
        SegmentType::socket_action, 0, wire::SocketAction{action->conversation, Kind::started});
    return {};
}

Result<void> SocketLink::pass_to_conversation(const wire::Segment& segment) {
    last_active_ = runtime_.steady_time();
    if (watchdog_.is_overdue() && application_count() == 0) {
        return fail(no_application());
    }
    return conversation_of(segment).and_then([&](Conversation* conversation) {
        if (segment.header.type == SegmentType::connect && socket_credentials_) {
            conversation->note_credentials(socket_credentials_);
        }
        return conversation->receive(segment);
    });
}

Result<Conversation*> SocketLink::conversation_of(const wire::Segment& segment) {
    const auto found = conversations_.find(segment.header.conversation);
    if (found == conversations_.end()) {
        return fail(
            fmt::format("conversation {} has not been started", segment.header.conversation));
    }
    return &found->second;
}

Watchdog::Situation SocketLink::situation() const {
    Watchdog::Situation now{.is_listening = outlet_.is_shared(), .backlog = transport_.backlog()};
    now.owes_progress = scanner_.is_within_segment() || now.backlog > 0;
    for (const auto& [id, conversation] : conversations_) {
        now.has_application |= conversation.is_connected();
        now.has_login |= conversation.is_logging_in();
        now.is_listening |= conversation.is_listening();
        now.owes_progress |= conversation.is_within_call();
    }
    // The kernel reports a local peer's death. One that is merely still may be in a debugger.
    now.owes_progress &= !outlet_.is_local();
    return now;
}

void SocketLink::watch() {
    switch (watchdog_.check(runtime_.steady_time(), situation())) {
        case Watchdog::Action::end_unconnected:
            end({StatusCode::timed_out, no_application()});
            return;
        case Watchdog::Action::end_silent:
            end({StatusCode::timed_out,
                 "the client has fallen silent for longer than the channel's HBINT allows"});
            return;
        case Watchdog::Action::send_heartbeat:
            outlet_.send_flow(control_header(), SegmentType::heartbeat, flag::whole | flag::confirm,
                              wire::Nothing{});
            break;
        case Watchdog::Action::none:
            break;
    }
    timer_ = runtime_.at(watchdog_.deadline(), [this] { watch(); });
}

wire::SegmentHeader SocketLink::control_header() const {
    return {.kind = outlet_.is_shared() ? wire::HeaderKind::control : wire::HeaderKind::plain};
}

void SocketLink::end(const Ending& ending) {
    outlet_.warn(fmt::format("Ended {}: {}", outlet_.describe(), ending.explanation));
    // A message that has been got should go as far as the socket will take it.
    transport_.flush();
    outlet_.send_flow(control_header(), SegmentType::status, flag::error | flag::close_channel,
                      wire::Status{ending.code}, ending.explanation);
    close();
}

void SocketLink::close() {
    closed_ = true;
    runtime_.cancel(timer_);
    drop_conversations();
    transport_.close();
}

void SocketLink::drop_conversations() {
    silence_conversations();
    conversations_.clear();
}

void SocketLink::silence_conversations() {
    // What one conversation backs out must not be handed to another that is about to go.
    outlet_.mute();
    for (auto& [id, conversation] : conversations_) {
        conversation.stop_waiting(Reason::no_msg_available);
    }
}

}  // namespace quoin::channel
