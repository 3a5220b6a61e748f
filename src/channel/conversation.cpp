#include "channel/conversation.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "channel/login_events.hpp"
#include "channel/pusher.hpp"

namespace quoin::channel {
namespace {

using wire::SegmentType;
namespace flag = wire::flag;

/// How the product code of IBM's JMS client begins.
constexpr std::string_view jms_product = "MQJM";

/// Room in a call for everything but its data.
constexpr std::size_t fields_allowance = 64 * 1024;
/// And for the records of the longest distribution list.
constexpr std::size_t records_allowance = wire::most_destinations * wire::longest_records;

/// A call that has not grown for this long gives up its memory, if that is needed.
constexpr std::chrono::seconds stall_limit{5};

/// Whether `asked` means this queue manager. A blank name and a group's name, which starts with an
/// asterisk, mean whichever one the channel leads to.
bool names(const QueueManagerName& asked, const QueueManagerName& actual) {
    return asked.empty() || asked.view().starts_with('*') || asked == actual;
}

bool is_only_for_quoin(SegmentType type) {
    return type == SegmentType::administration || type == SegmentType::read_ahead;
}

}  // namespace

Conversation::Conversation(Outlet& outlet) : outlet_(outlet) {}

Conversation::~Conversation() {
    outlet_.account_for_partial_call(reassembly_.footprint(), 0);
    outlet_.environment().partial_calls.erase(this);
    if (connection_) {
        outlet_.environment().diagnostics.information(printable(fmt::format(
            "Lost {}: it ended without MQDISC, so any unit of work is backed out", describe())));
        release_connection();
    }
}

const Conversation::Verb* Conversation::find_verb(SegmentType type) {
    static constexpr std::array verbs{
        Verb{SegmentType::put, "MQPUT", &Conversation::put},
        Verb{SegmentType::get, "MQGET", &Conversation::get},
        Verb{SegmentType::commit, "MQCMIT", &Conversation::commit},
        Verb{SegmentType::put_one, "MQPUT1", &Conversation::put_one},
        Verb{SegmentType::back_out, "MQBACK", &Conversation::back_out},
        Verb{SegmentType::read_ahead, "MQGET", &Conversation::read_ahead},
        Verb{SegmentType::xa_start, "xa_start", &Conversation::xa},
        Verb{SegmentType::xa_end, "xa_end", &Conversation::xa},
        Verb{SegmentType::xa_prepare, "xa_prepare", &Conversation::xa},
        Verb{SegmentType::xa_commit, "xa_commit", &Conversation::xa},
        Verb{SegmentType::xa_rollback, "xa_rollback", &Conversation::xa},
        Verb{SegmentType::open, "MQOPEN", &Conversation::open},
        Verb{SegmentType::close, "MQCLOSE", &Conversation::close},
        Verb{SegmentType::inquire, "MQINQ", &Conversation::inquire},
        Verb{SegmentType::set, "MQSET", &Conversation::set},
        Verb{SegmentType::connect, "MQCONN", &Conversation::connect},
        Verb{SegmentType::disconnect, "MQDISC", &Conversation::disconnect},
        Verb{SegmentType::private_call, "A private call", &Conversation::private_call},
        Verb{SegmentType::statistics, "MQSTAT", &Conversation::statistics},
        Verb{SegmentType::check_consumer, "MQCB or MQCTL", &Conversation::check_consumer},
        Verb{SegmentType::begin, "MQBEGIN", &Conversation::begin},
        Verb{SegmentType::subscribe, "MQSUB", &Conversation::subscribe},
        Verb{SegmentType::subscription_request, "MQSUBRQ", &Conversation::request_publications},
        Verb{SegmentType::xa_open, "xa_open", &Conversation::xa},
        Verb{SegmentType::xa_close, "xa_close", &Conversation::xa},
        Verb{SegmentType::xa_recover, "xa_recover", &Conversation::xa},
        Verb{SegmentType::xa_forget, "xa_forget", &Conversation::xa},
        Verb{SegmentType::xa_complete, "xa_complete", &Conversation::xa},
        Verb{SegmentType::administration, "A command", &Conversation::administer},
    };
    const auto* found = std::ranges::find(verbs, type, &Verb::type);
    return found == verbs.end() ? nullptr : found;
}

Result<void> Conversation::receive(const wire::Segment& segment) {
    const wire::SegmentHeader& header = segment.header;
    if (header.type == SegmentType::request_messages || header.type == SegmentType::notification) {
        return pass_to_pusher(segment);
    }
    if (busy_) {
        return fail(fmt::format("a call arrived before {} had been answered", verb_->name));
    }
    if (is_skipping_) {
        is_skipping_ = header.has(flag::chained) || !header.has(flag::last);
        return {};
    }
    if (header.has(flag::first) == is_within_call() ||
        (is_within_call() && header.type != header_.type)) {
        return fail("the segments of a call are out of order");
    }
    if (header.has(flag::first)) {
        verb_ = find_verb(header.type);
        if (verb_ == nullptr || (is_only_for_quoin(header.type) && !outlet_.peer_is_quoin())) {
            return fail(fmt::format("segment type {:#04x} is not supported",
                                    static_cast<unsigned>(header.type)));
        }
        if (is_connected() == (header.type == SegmentType::connect)) {
            return fail(fmt::format("{} arrived on a conversation that is {} connected",
                                    verb_->name, is_connected() ? "already" : "not"));
        }
        header_ = header;
        if (header.has(flag::last)) {
            return serve({.fields = segment.reader()});
        }
    }
    return gather(segment);
}

Result<void> Conversation::gather(const wire::Segment& segment) {
    const std::size_t longest_data = header_.type == SegmentType::administration
                                         ? wire::AdministrationCall::longest_command
                                         : outlet_.message_limit(true);
    const std::size_t before = reassembly_.footprint();
    Environment& environment = outlet_.environment();
    environment.partial_calls[this] = environment.runtime.steady_time();
    if (outlet_.room_for_partial_calls() < segment.payload.size()) {
        drop_stalled_calls(environment);
    }
    reassembly_.add(
        segment.payload,
        std::min((is_connected() ? longest_data + records_allowance : 0) + fields_allowance,
                 before + outlet_.room_for_partial_calls()));
    if (!segment.header.has(flag::last)) {
        outlet_.account_for_partial_call(before, reassembly_.footprint());
        return {};
    }
    outlet_.account_for_partial_call(before, 0);
    environment.partial_calls.erase(this);
    const bool overflowed = reassembly_.has_overflowed();
    SharedBytes storage = reassembly_.finish();
    return serve({{storage.view(), header_.order}, std::move(storage), overflowed});
}

/// Peers that stop half way must not keep the shared memory from those that are still sending.
void Conversation::drop_stalled_calls(Environment& environment) {
    const SteadyTime now = environment.runtime.steady_time();
    for (const auto& [conversation, last_grew] : environment.partial_calls) {
        if (now - last_grew >= stall_limit) {
            const std::size_t before = conversation->reassembly_.footprint();
            conversation->reassembly_.drop_data();
            conversation->outlet_.account_for_partial_call(before,
                                                           conversation->reassembly_.footprint());
        }
    }
}

Result<void> Conversation::serve(Call call) {
    call.fields(call.header);
    handle_ = call.header.handle;
    call.finished = static_cast<std::uint32_t>(call.header.completion);
    if (Result<void> begun = begin_link_of_chain(header_); !begun) {
        return begun;
    }
    header_ = outlet_.header_for(header_, wire::reply_to(header_.type), flag::whole);
    if (call.fields.ok()) {
        busy_ = true;
        (this->*verb_->serve)(call);
    }
    if (!call.fields.ok()) {
        return fail(fmt::format("{} is malformed", verb_->name));
    }
    return {};
}

void Conversation::stop_waiting(Reason reason) {
    if (pusher_) {
        pusher_->stop_waiting(reason);
    }
    if (busy_ && verb_->type == SegmentType::get) {
        empty_reason_ = reason;
        connection_->stop_waiting();
    }
}

void Conversation::connect(Call& call) {
    auto fields = call.fields.read<wire::ConnectCall>();
    if (!call.fields.ok()) {
        return;
    }
    application_ = fields.application;
    const engine::QueueManager& queue_manager = outlet_.environment().queue_manager;
    if (!names(fields.queue_manager, queue_manager.name())) {
        credentials_.reset();
        answer(fields, {Reason::q_mgr_name_error,
                        fmt::format("it asked for queue manager '{}', and this is '{}'",
                                    fields.queue_manager.view(), queue_manager.name().view())});
        return;
    }
    log_in(fields);
}

void Conversation::finish_connect(wire::ConnectCall fields) {
    auto connection = outlet_.environment().queue_manager.connect({
        .user = UserName{identity_.user},
        .name = fields.application,
        .type = fields.application_type,
        .accounting_token = fields.accounting_token,
        .ccsid =
            outlet_.is_local() ? std::nullopt : std::optional<std::int32_t>{outlet_.terms().ccsid},
        .identity = identity_,
    });
    if (!connection) {
        if (connection.error().reason == Reason::not_authorized) {
            report_refused_connection(outlet_, fields, identity_.user);
        }
        answer(fields, connection.error());
        return;
    }
    connection_ = std::move(*connection);
    welcome(fields);
}

void Conversation::disconnect(Call& /*call*/) {
    if (!std::exchange(unanswered_, {}).end_unit_of_work()) {
        release_connection();
        answer(spoiled_unit_of_work());
        return;
    }
    // JMS ends its own units of work before it disconnects. One that is left is an XA session's,
    // which has reconnected without a new xa_open, and no transaction manager has agreed to it.
    if (is_reconnectable_ && outlet_.terms().product.view().starts_with(jms_product) &&
        connection_->has_unit_of_work() && !connection_->is_in_branch()) {
        release_connection();
        answer(wire::Nothing{},
               {Reason::backed_out,
                "the JMS session has left a unit of work open, as an XA session does once it has "
                "reconnected, so that is backed out; do not let an XA connection reconnect"});
        return;
    }
    connection_->disconnect([this](const Outcome<void>& outcome) {
        answer(outcome);
        release_connection();
    });
}

void Conversation::release_connection() {
    outlet_.environment().connected.erase(id_);
    pusher_.reset();
    connection_.reset();
}

Outcome<ByteView> Conversation::data_of(Call& call, std::size_t length) const {
    if (call.overflowed) {
        return refuse(Reason::storage_not_available,
                      fmt::format("too many large calls are arriving at once: they may hold {} MiB "
                                  "on one socket beyond its MAXMSGL, and {} MiB in all; try again",
                                  partial_bytes_per_socket >> 20U, partial_bytes_in_all >> 20U));
    }
    return call.fields.raw(length);
}

std::string Conversation::describe() const {
    const std::string_view user = identity_.user;
    const std::string_view proven = identity_.proven;
    const bool is_mapped = !user.empty() && !outlet_.is_local() &&
                           user != (proven.empty() ? outlet_.user().view() : proven);
    return fmt::format("application '{}' ({}{}{})", application_.view(), outlet_.describe(),
                       proven.empty() ? "" : fmt::format(", logged in as '{}'", proven),
                       is_mapped ? fmt::format(", acting as '{}'", user) : "");
}

void Conversation::answer(const Outcome<void>& outcome) {
    if (outcome) {
        answer(wire::Nothing{});
    } else {
        answer(wire::Nothing{}, outcome.error());
    }
}

wire::Outgoing& Conversation::start_answer(std::string_view explanation) {
    become_idle();
    return outlet_.start_write(header_, explanation);
}

void Conversation::log(const Refusal& refusal) const {
    if (!refusal.explanation.empty()) {
        outlet_.log_refusal(verb_->name, describe(), refusal);
    }
}

}  // namespace quoin::channel
