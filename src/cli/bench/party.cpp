#include "cli/bench/party.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"

namespace quoin::cli::bench {
namespace {

/// No signal ends a get, so a wait is made of pieces this long.
constexpr MQLONG moment_in_milliseconds = 200;

/// How long a message outlives the wait for it, in case the run is killed.
constexpr std::chrono::seconds expiry_margin{60};

void make_plainly(MQHCONN connection, QUOIN_CALL& made) {
    if (made.Verb == QUOIN_PUT) {
        MQPUT(connection, made.Hobj, made.MsgDesc, made.Options, made.BufferLength, made.Buffer,
              &made.CompCode, &made.Reason);
    } else if (made.Verb == QUOIN_GET) {
        MQGET(connection, made.Hobj, made.MsgDesc, made.Options, made.BufferLength, made.Buffer,
              &made.DataLength, &made.CompCode, &made.Reason);
    } else {
        MQCMIT(connection, &made.CompCode, &made.Reason);
    }
}

}  // namespace

Result<Party> Party::join(const Workload& workload, const std::string& input,
                          const std::string& output) {
    Result<Session> session = connect(workload.destination);
    if (!session) {
        return failure_of(session);
    }
    const auto handle = session->open_queue(input, MQOO_INPUT_SHARED | MQOO_NO_READ_AHEAD);
    if (!handle) {
        Error error = cannot("open " + input, handle.error()).value();
        if (handle.error().reason == Reason::object_in_use) {
            error.message +=
                fmt::format("\nFor more than one requester, {} needs SHARE.", workload.model);
        }
        return fail(std::move(error.message));
    }
    return open_queue(*session, output, MQOO_OUTPUT).map([&](OpenObject opened) {
        OpenObject source{session->handle(), *handle, input};
        return Party{workload, std::move(*session), std::move(source), std::move(opened)};
    });
}

Party::Party(const Workload& workload, Session session, OpenObject input, OpenObject output)
    : workload_(workload),
      session_(std::move(session)),
      input_(std::move(input)),
      output_(std::move(output)),
      buffer_(workload.size, '\0') {}

Result<bool> Party::ask(std::span<char> request, const std::atomic<bool>& stop) {
    MQMD sent = descriptor_for(MQMT_REQUEST);
    pad_into(sent.ReplyToQ, input_.name);
    // A chain must know which reply to ask for before the put has been answered.
    if (const auto named = call(QuoinNewMsgId, session_.handle(), sent.MsgId); !named) {
        return cannot("make a MsgId", named.error());
    }
    const Clock::time_point deadline = Clock::now() + workload_.patience;
    Result<bool> has_come = put_and_get(&sent, request, sent.MsgId);
    while (has_come && !*has_come && !stop) {
        if (Clock::now() >= deadline) {
            return fail(fmt::format("a reply did not come within {} s; --wait allows longer",
                                    workload_.patience.count()));
        }
        has_come = put_and_get(nullptr, {}, sent.MsgId);
    }
    if (!has_come || !*has_come) {
        return has_come;
    }
    if (std::string_view{buffer_.data(), length_} !=
        std::string_view{request.data(), request.size()}) {
        return fail("a reply differs from its request");
    }
    if (const auto ended = workload_.is_persistent ? session_.commit() : Outcome<void>{}; !ended) {
        return cannot("commit", ended.error());
    }
    return true;
}

Result<void> Party::answer_all(const std::atomic<bool>& stop) {
    // The get of a chain may not share a buffer with its put.
    std::string body(buffer_.size(), '\0');
    Result<bool> has_come = false;
    while (has_come && !stop) {
        MQMD reply = descriptor_for(MQMT_REPLY);
        std::ranges::copy(descriptor_.MsgId, reply.CorrelId);
        body.swap(buffer_);
        has_come = put_and_get(*has_come ? &reply : nullptr, {body.data(), length_}, nullptr);
    }
    return has_come.map([](bool) {});
}

MQMD Party::descriptor_for(MQLONG type) const {
    using Tenths = std::chrono::duration<MQLONG, std::deci>;
    MQMD descriptor = {MQMD_DEFAULT};
    descriptor.MsgType = type;
    descriptor.Persistence = workload_.is_persistent ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
    descriptor.Expiry =
        std::chrono::duration_cast<Tenths>(workload_.patience + expiry_margin).count();
    return descriptor;
}

Result<bool> Party::put_and_get(MQMD* sent, std::span<char> body, const MQBYTE* correlation) {
    MQPMO put = {MQPMO_DEFAULT};
    put.Options = MQPMO_SYNC_RESPONSE | MQPMO_FAIL_IF_QUIESCING |
                  (workload_.is_persistent ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT);
    MQGMO get = {MQGMO_DEFAULT};
    get.Options = MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING |
                  (workload_.is_persistent ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT);
    get.WaitInterval = moment_in_milliseconds;
    descriptor_ = {MQMD_DEFAULT};
    if (correlation != nullptr) {
        std::copy_n(correlation, MQ_CORREL_ID_LENGTH, descriptor_.CorrelId);
    }

    std::array<QUOIN_CALL, 3> room{};
    std::size_t count = 0;
    if (sent != nullptr) {
        room[count++] = {QUOIN_PUT,
                         output_.handle,
                         nullptr,
                         sent,
                         &put,
                         body.data(),
                         static_cast<MQLONG>(body.size())};
        if (workload_.is_persistent) {
            room[count++] = {QUOIN_COMMIT};
        }
    }
    room[count++] = {QUOIN_GET,
                     input_.handle,
                     nullptr,
                     &descriptor_,
                     &get,
                     buffer_.data(),
                     static_cast<MQLONG>(buffer_.size())};
    const std::span calls{room.data(), count};
    make(calls);

    // Even a warning spoils a run: it is a commit that was backed out, or a message too long.
    for (const QUOIN_CALL& made : calls) {
        if (made.Reason == MQRC_NO_MSG_AVAILABLE) {
            return false;
        }
        if (made.CompCode != MQCC_OK) {
            return failure(made);
        }
    }
    length_ = static_cast<std::size_t>(calls.back().DataLength);
    return true;
}

void Party::make(std::span<QUOIN_CALL> calls) const {
    if (workload_.is_chained) {
        MQLONG done = 0;
        const auto chained = call(QuoinChain, session_.handle(), static_cast<MQLONG>(calls.size()),
                                  calls.data(), &done);
        if (!chained) {  // Perhaps before any call was looked at.
            QUOIN_CALL& failed = calls[static_cast<std::size_t>(done)];
            failed.CompCode = MQCC_FAILED;
            failed.Reason = static_cast<MQLONG>(chained.error().reason);
        }
        return;
    }
    for (QUOIN_CALL& each : calls) {
        make_plainly(session_.handle(), each);
        if (each.CompCode != MQCC_OK) {
            return;
        }
    }
}

tl::unexpected<Error> Party::failure(const QUOIN_CALL& failed) const {
    const std::string action = failed.Verb == QUOIN_PUT   ? "put to " + output_.name
                               : failed.Verb == QUOIN_GET ? "get from " + input_.name
                                                          : "commit";
    Error error = cannot(action, refusal_of(failed.Reason).value()).value();
    // The queue manager's advice is to alter a queue that is about to be removed.
    if (failed.Reason == MQRC_MSG_TOO_BIG_FOR_Q || failed.Reason == MQRC_Q_FULL ||
        failed.Reason == MQRC_PUT_INHIBITED || failed.Reason == MQRC_GET_INHIBITED) {
        error.message += fmt::format(
            "\nThe queue took its attributes from {}. --model names another model queue.",
            workload_.model);
    }
    return fail(std::move(error.message));
}

}  // namespace quoin::cli::bench
