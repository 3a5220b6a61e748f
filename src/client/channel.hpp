// The client's end of a channel: one conversation on a socket of its own. One thread uses it at a
// time. Once an exchange has failed or been abandoned half way, every later one gives 2009.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "client/asynchronous_puts.hpp"
#include "client/properties/handle_table.hpp"
#include "client/read_ahead.hpp"
#include "client/socket.hpp"
#include "wire/control.hpp"
#include "wire/pushing.hpp"
#include "wire/splitting.hpp"

namespace quoin::client {

/// How a call ended.
struct Verdict {
    std::int32_t completion = MQCC_OK;
    Reason reason = Reason::none;
    std::string explanation;

    Verdict() = default;

    /// Lets a function that gives a verdict `return refuse(...)`.
    Verdict(tl::unexpected<Refusal> refusal)
        : completion(MQCC_FAILED),
          reason(refusal.value().reason),
          explanation(std::move(refusal.value().explanation)) {}

    /// A success, if the reason is none.
    static Verdict with_warning(Reason warning) {
        Verdict verdict;
        verdict.completion = warning == Reason::none ? MQCC_OK : MQCC_WARNING;
        verdict.reason = warning;
        return verdict;
    }

    [[nodiscard]] bool failed() const { return completion == MQCC_FAILED; }

    /// Whether the reply's fields mean anything. A distribution list's tell why it failed.
    [[nodiscard]] bool has_fields() const {
        return !failed() || reason == Reason::multiple_reasons;
    }
};

struct Reply {
    Verdict verdict;
    std::int32_t handle = 0;
};

struct Call {
    wire::SegmentType type{};
    std::int32_t handle = 0;
    ByteView data;
};

/// A pushed message, or the reason why a consumer has none.
struct Pushed {
    std::int32_t handle = 0;
    wire::PushedFields fields;
    std::string explanation;
    std::unique_ptr<std::byte[]> storage;

    [[nodiscard]] MutableByteView data() const { return {storage.get(), fields.data_length}; }
};

/// What a server that is ending has told a reconnectable client. It performs no call after that.
enum class Dismissal : std::uint8_t { none, come_back, stay_away };

class Compressor;
class Reconnector;

class Channel {
public:
    /// Takes over a connected descriptor, in place of any that it had.
    void attach(int descriptor);

    /// Agrees terms with the server, and tells it who we run as.
    Outcome<void> start(wire::InitialData offer, const wire::UserData& user);

    /// For a local connection, before its first call. It does nothing with an older server.
    Outcome<void> share_memory();

    [[nodiscard]] const wire::InitialData& terms() const { return terms_; }
    [[nodiscard]] Socket& socket() { return socket_; }
    [[nodiscard]] AsynchronousPuts& asynchronous_puts() { return asynchronous_puts_; }
    [[nodiscard]] ReadAheadHandles& read_ahead() { return read_ahead_; }
    [[nodiscard]] MessageHandleTable& message_handles() { return message_handles_; }
    [[nodiscard]] bool has_ended() const { return unsound_ || socket_.has_ended(); }

    /// Ends the socket, and says what the server's last word was, even if no call has read it.
    Dismissal abandon();

    /// Null unless the connection is reconnectable.
    [[nodiscard]] Reconnector* reconnector() const { return reconnector_.get(); }
    void set_reconnector(std::shared_ptr<Reconnector> made) { reconnector_ = std::move(made); }

    /// Makes a call. Unless that fails, its fields are read into `answer`, which may be `fields`
    /// itself, and the data after them fills the place that `place_for_data()` then gives.
    Reply exchange(const Call& call, const auto& fields, auto& answer, auto place_for_data) {
        start_flows();
        outgoing_.add_call(header_for(call.type), {.handle = call.handle}, fields, call.data);
        return read_answer(send_and_await(call.type), answer, place_for_data);
    }

    Reply exchange(const Call& call, const auto& fields, auto& answer) {
        return exchange(call, fields, answer, [] { return MutableByteView{}; });
    }

    /// For a call whose reply has no fields.
    Reply exchange(const Call& call, const auto& fields) {
        wire::Nothing answer;
        return exchange(call, fields, answer);
    }

    /// Makes an MQPUT or an MQPUT1, whose `fields` are or include `put`, and are also its answer.
    /// An asynchronous put succeeds once it is sent.
    Reply exchange_put(const Call& call, auto& fields, wire::PutCall& put) {
        const auto handle =
            call.type == wire::SegmentType::put ? std::optional{call.handle} : std::nullopt;
        if (!asynchronous_puts_.prepare(handle, put, terms_.message_limit)) {
            return exchange(call, fields, fields);
        }
        start_flows();
        outgoing_.add_call(header_for(call.type), {.handle = call.handle}, fields, call.data);
        // Nobody can see it before the commit, so it may as well wait for the next write.
        const bool may_wait = (put.options.options & MQPMO_SYNCPOINT) != 0 && !reconnector_;
        const Outcome<void> sent = may_wait && withhold() ? Outcome<void>{} : send_only();
        return sent ? Reply{} : Reply{failure_of(sent)};
    }

    /// Adds a call to the write, as a link of a chain. `answer_in_chain` must follow for each, up
    /// to the first that fails.
    void add_to_chain(const Call& call, const auto& fields, bool is_last) {
        const auto flags =
            static_cast<std::uint8_t>(wire::flag::whole | (is_last ? 0 : wire::flag::chained));
        outgoing_.add_call(header_for(call.type, flags), {.handle = call.handle}, fields,
                           call.data);
        ++links_unanswered_;
    }

    /// As `exchange`. The first of them sends the write.
    Reply answer_in_chain(wire::SegmentType type, auto& answer, auto place_for_data) {
        Reply reply = read_answer(await_link(type), answer, place_for_data);
        end_link(reply.verdict);
        return reply;
    }

    /// Begins a write.
    void start_flows() {
        outgoing_.restart(order_, terms_.segment_limit);
        links_unanswered_ = 0;
        is_chain_sent_ = false;
    }

    void add_flow(wire::SegmentType type, const auto& fields,
                  std::uint8_t flags = wire::flag::whole) {
        outgoing_.add_flow(header_for(type, flags), fields);
    }

    /// Sends the write, and waits for the status that accepts it.
    Outcome<void> send_and_await_acceptance();

    /// Sends the write, and waits for a pushed message. If it is woken first, it has the server
    /// stop. A message may still come meanwhile, even if the connection then breaks.
    Outcome<void> await_push(const Waker& waker, std::optional<Pushed>& pushed);

    /// Tells the server that the channel ends here.
    void close();

private:
    /// The first segment of a reply.
    struct Arrival {
        Reply reply;
        wire::Reader fields;
        bool is_whole;
    };

    static tl::unexpected<Refusal> protocol_error(const std::string& what);
    [[nodiscard]] wire::SegmentHeader header_for(wire::SegmentType type,
                                                 std::uint8_t flags = wire::flag::whole) const;
    Outcome<void> send_flow(wire::SegmentType type, std::uint8_t flags, const auto& fields);

    Outcome<bool> offer_terms(const wire::InitialData& offer);
    /// Marks the stream as out of step, and runs a `step` of an exchange, unless it already was.
    auto attempt(auto step) -> decltype(step()) {
        // It stays set if an exception or the thread's cancellation cuts the exchange short.
        if (std::exchange(unsound_, true)) {
            socket_.shut_down();
            return refuse(Reason::connection_broken, "the connection was lost in an earlier call");
        }
        auto outcome = step();
        if (!outcome) {
            // The server then backs out at once, and not when the application gets round to MQDISC.
            socket_.shut_down();
            outcome.error().reason = Reason::connection_broken;
        }
        return outcome;
    }

    Reply read_answer(Outcome<Arrival> arrival, auto& answer, auto place_for_data) {
        if (!arrival) {
            return {failure_of(arrival)};
        }
        MutableByteView place;
        if (arrival->reply.verdict.has_fields()) {
            arrival->fields(answer);
            place = arrival->fields.ok() ? place_for_data() : place;
        }
        return finish(*arrival, place);
    }

    Outcome<Arrival> await_link(wire::SegmentType type);
    void end_link(const Verdict& verdict);

    /// Sends the write, compressed if that was agreed.
    Outcome<void> send_write();
    Outcome<void> send_only();
    /// Keeps the write, to go before the next. False if it is too long for that.
    bool withhold();
    Outcome<Arrival> send_and_await(wire::SegmentType type);
    Outcome<Arrival> await_reply(wire::SegmentType type);
    /// For a reply that is all fields, which a distribution list can make longer than a segment.
    Outcome<wire::Segment> join_fields(wire::Segment first);
    Reply finish(Arrival& arrival, MutableByteView place);
    Outcome<void> read_data(const Arrival& arrival, MutableByteView place);
    /// The data in those after the first, each of which starts with `repeated` bytes of no use.
    Outcome<void> read_later_segments(bool is_whole, std::size_t repeated, MutableByteView place);

    // pushed_messages.cpp
    Outcome<void> stop_pushing(std::optional<Pushed>& crossing);
    /// The type of the next segment that is not a heartbeat, or none if it was woken first.
    Outcome<std::optional<wire::SegmentType>> upcoming_type(const Waker* waker);
    Outcome<void> read_pushed(std::optional<Pushed>& result);

    Outcome<wire::SegmentHeader> peek_header();
    Outcome<void> answer_heartbeat(const wire::SegmentHeader& peeked);
    /// Reads the next header that is not a heartbeat's, and leaves its payload unread.
    Outcome<wire::SegmentHeader> next_header();
    /// The rest of the segment in hand. Valid until the next read.
    Outcome<ByteView> rest_of_segment();
    /// The next segment that is neither a heartbeat nor an explanation, if it has this type.
    Outcome<wire::Segment> next_segment(wire::SegmentType type);

    Socket socket_;
    wire::InitialData terms_;
    wire::ByteOrder order_ = wire::native_order;
    wire::Outgoing outgoing_;
    Bytes withheld_;
    std::vector<wire::Outgoing::Part> with_withheld_;
    MessageHandleTable message_handles_;
    AsynchronousPuts asynchronous_puts_;
    ReadAheadHandles read_ahead_;
    std::shared_ptr<Reconnector> reconnector_;
    /// Null unless compression was agreed.
    std::shared_ptr<Compressor> compressor_;
    /// The bytes of the segment in hand that are still in the socket.
    std::size_t unread_ = 0;
    Bytes joined_fields_;
    /// What the server has said of the refusal that comes next.
    std::string explanation_;
    std::size_t links_unanswered_ = 0;
    bool is_chain_sent_ = false;
    /// Whether the stream may be out of step.
    bool unsound_ = false;
    Dismissal dismissal_ = Dismissal::none;
};

}  // namespace quoin::client
