// One application's calls: each is decoded, put to the engine, and answered when the engine has.
//
// Its socket's link owns it, and destroys it before the outlet. Engine thread only. Destroying it
// without an MQDISC is a lost connection.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "channel/outlet.hpp"
#include "channel/unanswered_puts.hpp"
#include "engine/connection.hpp"
#include "security/identity.hpp"
#include "wire/calls.hpp"
#include "wire/private_calls.hpp"

namespace quoin::channel {

class Pusher;

class Conversation {
public:
    explicit Conversation(Outlet& outlet);
    ~Conversation();

    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;

    /// Takes a call, or part of one. An error is a breach of the protocol, which ends the socket.
    Result<void> receive(const wire::Segment& segment);

    /// They are for the next MQCONN alone.
    void note_credentials(std::optional<security::Credentials> credentials) {
        credentials_ = std::move(credentials);
    }

    /// Fails a get that is waiting for a message, if there is one, with this reason.
    void stop_waiting(Reason reason);

    [[nodiscard]] bool is_connected() const { return connection_ != nullptr; }
    /// Whether MQCONN is waiting for a password's check, a look-up, or for FAILDLAY.
    [[nodiscard]] bool is_logging_in() const { return login_ != nullptr; }
    /// Whether the client awaits an answer or a pushed message.
    [[nodiscard]] bool is_listening() const;
    [[nodiscard]] bool is_reconnectable() const { return is_connected() && is_reconnectable_; }
    /// Whether a call has been taken, and may yet have an effect or an answer.
    [[nodiscard]] bool is_performing() const { return busy_ && !is_unanswered_; }
    /// Whether it has a unit of work that the application may still commit.
    [[nodiscard]] bool has_work_to_finish() const;
    /// Ends the connection, whose client has been sent away.
    void dismiss();
    /// Whether a call has partly arrived.
    [[nodiscard]] bool is_within_call() const { return reassembly_.is_active(); }

private:
    friend class Roster;

    /// A whole call. A verb that finds `fields` malformed does nothing more.
    struct Call {
        wire::Reader fields;
        /// What `fields` reads, if the call came in several segments.
        SharedBytes storage;
        /// Whether its data was too much to keep.
        bool overflowed = false;
        wire::CallHeader header = {};
        /// In MQCLOSE, how many of the handle's pushed messages the application has been given.
        std::uint32_t finished = 0;
    };

    struct Verb {
        wire::SegmentType type;
        std::string_view name;
        void (Conversation::*serve)(Call&);
    };

    static const Verb* find_verb(wire::SegmentType type);

    // conversation.cpp: receiving, answering, and the connection's life.
    Result<void> gather(const wire::Segment& segment);
    static void drop_stalled_calls(Environment& environment);
    Result<void> serve(Call call);
    void connect(Call& call);
    void finish_connect(wire::ConnectCall fields);
    void disconnect(Call& call);
    void release_connection();
    Outcome<ByteView> data_of(Call& call, std::size_t length) const;
    [[nodiscard]] std::string describe() const;

    // chains.cpp
    Result<void> begin_link_of_chain(const wire::SegmentHeader& header);
    void end_link_of_chain(bool has_succeeded);

    // logging_in.cpp
    /// Refuses MQCONN, or has it finished.
    void log_in(const wire::ConnectCall& fields);
    /// Applies the channel rules, once any password has been found right.
    void screen(const wire::ConnectCall& fields, const security::Identity& so_far);
    void refuse_login(const wire::ConnectCall& fields, const Refusal& refusal);

    // reconnection.cpp
    /// Answers an MQCONN that has succeeded, once the connection that it replaces has ended.
    void welcome(wire::ConnectCall fields);
    [[nodiscard]] Conversation* find_previous(ByteView quoted) const;
    [[nodiscard]] bool is_same_client(const Conversation& other) const;
    [[nodiscard]] bool awaits_dismissal() const;
    /// Empty if the call is to stay unanswered, and be repeated after the restart.
    std::optional<Reason> reason_to_tell(Reason reason);

    // mqi_calls.cpp
    void open(Call& call);
    void close(Call& call);
    void put(Call& call);
    void put_one(Call& call);
    void private_put(Call& call, const wire::PrivateEnvelope& envelope);
    void get(Call& call);
    void inquire(Call& call);
    void set(Call& call);
    void begin(Call& call);
    void commit(Call& call);
    void back_out(Call& call);
    Outcome<engine::PutRequest> request_for(Call& call, const wire::PutCall& fields) const;
    [[nodiscard]] Refusal too_long(std::size_t length, bool is_segmented) const;
    [[nodiscard]] wire::PutTarget target_of(const wire::PutCall& call) const;
    static wire::PutTarget target_of(const wire::PutOneCall& call);
    /// Takes the handle, fills in the MQOD, and gives the refusal or any warning.
    Outcome<Reason> finish_open(wire::ObjectDescriptor& object,
                                const Outcome<engine::Opened>& opened);
    /// `fields` are `reply`, or part of it.
    void finish_put(auto& reply, wire::PutCall& fields, const Outcome<engine::Accepted>& accepted);
    void log_each_refusal(std::span<const engine::DestinationResult> results) const;
    void deliver(const Outcome<engine::Delivery>& delivery);

    // reading_ahead.cpp
    void read_ahead(Call& call);
    /// False if nothing more is to be added.
    bool add_to_batch(wire::Writer& batch, const Outcome<engine::Delivery>& delivery) const;
    void send_batch(const wire::Writer& batch);

    // subscription_calls.cpp
    void subscribe(Call& call);
    void private_subscribe(Call& call, const wire::PrivateEnvelope& envelope);
    /// `Fields` has `handles` and a `descriptor`.
    template <typename Fields>
    void subscribe_with(const Fields& fields);
    void request_publications(Call& call);

    // consumer_calls.cpp
    Result<void> pass_to_pusher(const wire::Segment& segment);
    void check_consumer(Call& call);
    void forget_consumer();
    void become_idle();

    // xa_calls.cpp
    void xa(Call& call);
    void administer_transactions(const wire::AdministrationCall& fields, ByteView data);

    // other_calls.cpp
    void private_call(Call& call);
    void private_open(Call& call, const wire::PrivateEnvelope& envelope);
    void private_reserve(Call& call, const wire::PrivateEnvelope& envelope);
    void private_notify(Call& call, const wire::PrivateEnvelope& envelope);
    void statistics(Call& call);
    void administer(Call& call);
    void answer_with_text(wire::AdministrationCall fields, std::string_view text);

    /// Answers the call in hand with success, or with a warning.
    void answer(const auto& fields, Reason warning = Reason::none, ByteView data = {},
                const SharedBytes* owner = nullptr) {
        const std::int32_t completion = warning == Reason::none ? MQCC_OK : MQCC_WARNING;
        start_answer().add_call(header_, {0, completion, warning, handle_}, fields, data);
        is_chained_ ? outlet_.send_later() : outlet_.send(owner);
        end_link_of_chain(true);
    }

    /// A refused call gets its own fields back.
    void answer(const auto& fields, const Refusal& refusal) {
        if (const std::optional<Reason> reason = reason_to_tell(refusal.reason)) {
            log(refusal);
            start_answer(refusal.explanation)
                .add_call(header_, {0, MQCC_FAILED, *reason, handle_}, fields);
            outlet_.send();
            end_link_of_chain(false);
        }
    }

    /// `verdict` is a refusal, or else any warning.
    void answer_with(const auto& fields, const Outcome<Reason>& verdict) {
        if (verdict) {
            answer(fields, *verdict);
        } else {
            answer(fields, verdict.error());
        }
    }

    void answer(const Outcome<void>& outcome);
    wire::Outgoing& start_answer(std::string_view explanation = {});
    void log(const Refusal& refusal) const;

    Outlet& outlet_;
    std::unique_ptr<engine::Connection> connection_;
    /// As the client knows it.
    ConnectionId id_;
    bool is_reconnectable_ = false;
    /// MQCNO_ bits.
    std::int32_t connect_options_ = 0;
    /// Made for the first consumer.
    std::unique_ptr<Pusher> pusher_;
    ApplicationName application_;
    std::optional<security::Credentials> credentials_;
    /// Whatever MQCONN is waiting for.
    std::shared_ptr<void> login_;
    security::Identity identity_;
    wire::Reassembly reassembly_;
    UnansweredPuts unanswered_;
    /// Whether MQBEGIN has started a unit of work, which may still be empty.
    bool has_begun_ = false;
    /// How many runs of message identifiers the client has been given.
    std::uint8_t reservations_ = 0;

    // The call in hand.
    const Verb* verb_ = nullptr;
    /// The header of its first segment, and then of its answer.
    wire::SegmentHeader header_;
    std::int32_t handle_ = 0;
    bool busy_ = false;
    bool is_unanswered_ = false;
    /// Whether another follows it, which is not to be made if it fails.
    bool is_chained_ = false;
    /// The rest of such a chain is still to be passed over.
    bool is_skipping_ = false;
    /// Set while it is chained, or a put that will get no answer.
    Outlet::HoldUp hold_up_;
    /// A put's or a get's fields wait here, so that their completions need no allocation.
    wire::PutCall put_;
    wire::GetCall get_;
    /// What a get that finds no message is to fail with.
    Reason empty_reason_ = Reason::no_msg_available;

    /// Lets a command that outlives the conversation find that out.
    std::shared_ptr<Conversation*> self_;
};

}  // namespace quoin::channel
