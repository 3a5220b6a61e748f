// QuoinChain and QuoinNewMsgId, of quoin/extensions.h.

#include <variant>
#include <vector>

#include "client/entry.hpp"
#include "client/message_calls.hpp"
#include "quoin/extensions.h"

namespace quoin::client {
namespace {

/// Their answers fit in any socket's buffers, so the server never waits for us while we send.
constexpr std::size_t most_links = 64;

struct PreparedCommit {
    static void add_to_chain(Channel& channel, bool is_last) {
        channel.add_to_chain({wire::SegmentType::commit}, wire::Nothing{}, is_last);
    }

    static Verdict finish_in_chain(Channel& channel) {
        wire::Nothing answer;
        return channel
            .answer_in_chain(wire::SegmentType::commit, answer, [] { return MutableByteView{}; })
            .verdict;
    }
};

using ChainLink = std::variant<PreparedCommit, PreparedPut, PreparedGet>;

MessageArguments arguments_of(const QUOIN_CALL& call) {
    return {call.MsgDesc, call.Options, {call.BufferLength, call.Buffer}};
}

Verdict make_alone(Channel& channel, QUOIN_CALL& call) {
    switch (call.Verb) {
        case QUOIN_PUT:
            return put(channel, call.Hobj, arguments_of(call));
        case QUOIN_PUT1:
            return put_one(channel, call.ObjDesc, arguments_of(call));
        case QUOIN_GET:
            return get(channel, call.Hobj, arguments_of(call), &call.DataLength);
        case QUOIN_COMMIT:
            return commit(channel);
        default:
            return refuse(
                Reason::options_error,
                "a call's Verb is none of QUOIN_PUT, QUOIN_PUT1, QUOIN_GET and QUOIN_COMMIT");
    }
}

/// False if it must be made alone, which is also how a fault in its arguments is reported.
bool add_link(Channel& channel, QUOIN_CALL& call, std::vector<ChainLink>& links) {
    if (call.Verb == QUOIN_COMMIT) {
        links.emplace_back(PreparedCommit{});
        return true;
    }
    if (call.Verb == QUOIN_GET) {
        return channel.read_ahead().find(call.Hobj) == nullptr &&
               PreparedGet::from(channel, call.Hobj, arguments_of(call), &call.DataLength)
                   .map([&](PreparedGet&& get) { links.emplace_back(std::move(get)); })
                   .has_value();
    }
    if (call.Verb != QUOIN_PUT && call.Verb != QUOIN_PUT1) {
        return false;
    }
    auto put = call.Verb == QUOIN_PUT
                   ? PreparedPut::for_handle(channel, call.Hobj, arguments_of(call))
                   : PreparedPut::for_object(channel, call.ObjDesc, arguments_of(call));
    if (!put || !put->may_be_chained(channel)) {
        return false;
    }
    links.emplace_back(std::move(*put));
    return true;
}

/// Sends as many from the start as can go together. Nothing follows a get, which may wait.
std::vector<ChainLink> start_chain(Channel& channel, std::span<QUOIN_CALL> calls) {
    std::vector<ChainLink> links;
    // After a loss, only a call that went alone can be told from those that were never made.
    if (calls.size() < 2 || channel.reconnector() != nullptr ||
        !wire::has_shortcuts(channel.terms().product)) {
        return links;
    }
    calls = calls.first(std::min(calls.size(), most_links));
    links.reserve(calls.size());
    for (QUOIN_CALL& call : calls) {
        if (!add_link(channel, call, links) || call.Verb == QUOIN_GET) {
            break;
        }
    }
    channel.start_flows();
    for (ChainLink& link : links) {
        std::visit([&](auto& each) { each.add_to_chain(channel, &link == &links.back()); }, link);
    }
    return links;
}

/// Two warnings mean that the call did not do its work: a get left its message, or a commit backed
/// out. Nothing has been sent after either, as a server that takes chains fails such a commit.
bool ends_chain(const QUOIN_CALL& call) {
    return call.CompCode == MQCC_FAILED || call.Reason == MQRC_TRUNCATED_MSG_FAILED ||
           call.Reason == MQRC_BACKED_OUT;
}

Verdict make_chain(Channel& channel, Array<QUOIN_CALL> given, MQLONG* done) {
    if (done == nullptr || !check(given, "", Reason::none, Reason::none)) {
        return refuse(Reason::options_error,
                      "Count is negative, or Calls or Done is a null pointer");
    }
    Verdict verdict;
    bool has_ended = false;
    const auto note = [&](Verdict own) {
        QUOIN_CALL& call = given.start[*done];
        call.CompCode = own.completion;
        call.Reason = static_cast<MQLONG>(own.reason);
        has_ended = ends_chain(call);
        *done += has_ended ? 0 : 1;
        if (has_ended || own.completion > verdict.completion) {
            verdict = std::move(own);
        }
    };
    while (*done < given.size && !has_ended) {
        const std::span rest = span_of(given).subspan(static_cast<std::size_t>(*done));
        std::vector<ChainLink> links = start_chain(channel, rest);
        if (links.empty()) {
            note(make_alone(channel, rest.front()));
        }
        for (auto link = links.begin(); link != links.end() && !has_ended; ++link) {
            note(std::visit([&](auto& each) { return each.finish_in_chain(channel); }, *link));
        }
    }
    return verdict;
}

Verdict new_message_id(Channel& channel, MQBYTE* place) {
    if (place == nullptr) {
        return refuse(Reason::options_error, "the place for the MsgId is a null pointer");
    }
    const MessageId made = channel.asynchronous_puts().next_identifier();
    std::memcpy(place, made.bytes.data(), made.bytes.size());
    return {};
}

}  // namespace
}  // namespace quoin::client

QUOIN_EXPORT void QuoinChain(MQHCONN connection, MQLONG count, QUOIN_CALL* calls, PMQLONG done,
                             PMQLONG completion, PMQLONG reason) {
    namespace client = quoin::client;
    if (done != nullptr) {
        *done = 0;
    }
    client::run_on(connection, {"QuoinChain", completion, reason}, client::make_chain,
                   client::Array<QUOIN_CALL>{count, calls}, done);
}

QUOIN_EXPORT void QuoinNewMsgId(MQHCONN connection, MQBYTE* identifier, PMQLONG completion,
                                PMQLONG reason) {
    quoin::client::run_on(connection, {"QuoinNewMsgId", completion, reason},
                          quoin::client::new_message_id, identifier);
}
