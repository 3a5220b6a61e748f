#include "cli/dead_letters/letter_queue.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "base/bytes.hpp"
#include "base/names.hpp"

namespace quoin::cli {
namespace {

/// Most messages fit, and a longer one takes a second get.
constexpr std::size_t usual_room = 32 * 1024;

MQGMO get_options(MQLONG options, const std::optional<Token>& token = {}) {
    MQGMO made = {MQGMO_DEFAULT};
    made.Version = MQGMO_VERSION_3;
    made.Options = options | MQGMO_FAIL_IF_QUIESCING;
    made.MatchOptions = token ? MQMO_MATCH_MSG_TOKEN : MQMO_NONE;
    std::ranges::copy(token.value_or(Token{}), std::begin(made.MsgToken));
    return made;
}

Result<std::string> dead_letter_queue_of(const Session& session) {
    MQOD object = {MQOD_DEFAULT};
    object.ObjectType = MQOT_Q_MGR;
    MQLONG selector = MQCA_DEAD_LETTER_Q_NAME;
    std::string name(MQ_Q_NAME_LENGTH, ' ');
    const Outcome<void> inquired = session.open(object, MQOO_INQUIRE).and_then([&](MQHOBJ handle) {
        return call(MQINQ, session.handle(), handle, 1, &selector, 0, nullptr, MQ_Q_NAME_LENGTH,
                    name.data());
    });
    if (!inquired) {
        return cannot("ask for the queue manager's DEADQ", inquired.error());
    }
    if (unpadded(name).empty()) {
        return fail(
            "the queue manager has no DEADQ; name a queue on the command line or in "
            "INPUTQ, or use ALTER QMGR DEADQ(name)");
    }
    return std::string{unpadded(name)};
}

}  // namespace

struct LetterQueue::Fetched {
    MQMD descriptor;
    Token token;
    std::string data;

    [[nodiscard]] ByteView bytes() const { return std::as_bytes(std::span{data}); }
};

Result<LetterQueue> LetterQueue::open(const Session& session, std::string name) {
    return (name.empty() ? dead_letter_queue_of(session) : std::move(name))
        .and_then([&](const std::string& chosen) {
            return open_queue(session, chosen,
                              MQOO_INPUT_AS_Q_DEF | MQOO_BROWSE | MQOO_SAVE_ALL_CONTEXT);
        })
        .map([&](OpenObject queue) { return LetterQueue{session, std::move(queue)}; });
}

/// It makes more room if the options do not accept a message that is cut short.
Outcome<LetterQueue::Fetched> LetterQueue::fetch(MQGMO options, std::size_t room) const {
    Fetched message{.descriptor = {MQMD_DEFAULT}, .token = {}, .data = std::string(room, '\0')};
    message.descriptor.Version = MQMD_VERSION_2;
    MQLONG length = 0;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQGET(queue_.connection, queue_.handle, &message.descriptor, &options,
          static_cast<MQLONG>(room), message.data.data(), &length, &completion, &reason);
    const auto size = static_cast<std::size_t>(length);
    if (reason == MQRC_TRUNCATED_MSG_FAILED && size > room) {
        return fetch(options, size);
    }
    if (completion == MQCC_FAILED || reason == MQRC_TRUNCATED_MSG_FAILED) {
        return refusal_of(reason);
    }
    message.token = std::bit_cast<Token>(options.MsgToken);
    message.data.resize(std::min(size, room));
    return message;
}

Outcome<std::optional<Sighting>> LetterQueue::next_unseen(std::chrono::milliseconds wait) const {
    // With marks, the queue manager does the waiting even while ignored messages lie there, and a
    // message that arrives ahead of them is not missed.
    MQGMO options =
        get_options(MQGMO_BROWSE_FIRST | MQGMO_UNMARKED_BROWSE_MSG | MQGMO_MARK_BROWSE_HANDLE |
                    MQGMO_ACCEPT_TRUNCATED_MSG | MQGMO_PROPERTIES_COMPATIBILITY | MQGMO_WAIT);
    options.WaitInterval = static_cast<MQLONG>(wait.count());
    const Outcome<Fetched> found = fetch(options, sizeof(MQDLH));
    if (found) {
        return Sighting{found->token, to_hex(std::as_bytes(std::span{found->descriptor.MsgId})),
                        dlq::read_letter(found->descriptor, found->bytes())};
    }
    if (found.error().reason == Reason::no_msg_available) {
        return std::nullopt;
    }
    return failure_of(found);
}

bool LetterQueue::has_lost(const Token& token) const {
    const Outcome<Fetched> found =
        fetch(get_options(MQGMO_BROWSE_FIRST | MQGMO_ACCEPT_TRUNCATED_MSG, token), 0);
    return !found && found.error().reason == Reason::no_msg_available;
}

Outcome<void> LetterQueue::put(const dlq::Rule& rule, const dlq::Letter& letter,
                               Fetched message) const {
    MQMD& descriptor = message.descriptor;
    std::span<char> data = message.data;
    if (!rule.keeps_header) {
        const Result<message::Representation> next =
            dlq::behind_header(descriptor, message.bytes());
        if (!next) {
            return refuse(Reason::dlh_error, next.error().message);
        }
        pad_into(descriptor.Format, next->format.view());
        descriptor.CodedCharSetId = next->ccsid;
        descriptor.Encoding = next->encoding;
        data = data.subspan(sizeof(MQDLH));
    }
    MQOD object = {MQOD_DEFAULT};
    pad_into(object.ObjectName, rule.queue.in(letter));
    pad_into(object.ObjectQMgrName, rule.queue_manager.in(letter));
    MQPMO options = {MQPMO_DEFAULT};
    options.Options = MQPMO_SYNCPOINT | MQPMO_PASS_ALL_CONTEXT | MQPMO_SYNC_RESPONSE |
                      MQPMO_FAIL_IF_QUIESCING | MQPMO_RESOLVE_LOCAL_Q;
    options.Context = queue_.handle;
    if (rule.puts_as_sender) {
        if (letter.user.empty()) {
            return refuse(Reason::not_authorized, "PUTAUT(CTX) needs a user, and it names none");
        }
        options.Options |= MQPMO_ALTERNATE_USER_AUTHORITY;
        pad_into(object.AlternateUserId, letter.user);
    }
    // Unlike MQOPEN, this cannot lose the message on a queue that it makes from a model.
    return call(MQPUT1, queue_.connection, &object, &descriptor, &options,
                static_cast<MQLONG>(data.size()), data.data())
        .and_then([&]() -> Outcome<void> {
            if (unpadded({options.ResolvedQName, MQ_Q_NAME_LENGTH}) == queue_.resolved_queue) {
                return refuse(Reason::q_type_error,
                              "that is the queue that it is on, so it would go round for ever");
            }
            return {};
        });
}

Outcome<void> LetterQueue::apply(const dlq::Rule& rule, const Token& token,
                                 const dlq::Letter& letter) const {
    const bool discards = rule.action == dlq::Action::discard;
    const MQLONG options = discards ? MQGMO_ACCEPT_TRUNCATED_MSG : MQGMO_PROPERTIES_FORCE_MQRFH2;
    Outcome<void> done =
        fetch(get_options(MQGMO_SYNCPOINT | options, token), discards ? 0 : usual_room)
            .and_then([&](Fetched message) {
                return discards ? Outcome<void>{} : put(rule, letter, std::move(message));
            })
            .and_then([&] { return session_.commit(); });
    return done ? done : session_.back_out().and_then([&] { return done; });
}

}  // namespace quoin::cli
