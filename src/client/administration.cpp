#include "client/administration.hpp"

#include <algorithm>

#include "base/codec.hpp"
#include "client/handles.hpp"
#include "wire/calls.hpp"

namespace quoin::client {
namespace {

using Verb = wire::AdministrationCall::Verb;

Outcome<wire::CommandResponse> ask(MQHCONN connection, Verb verb, std::int32_t value = 0,
                                   std::string_view text = {}) {
    const Outcome<Lease> lease = Lease::take(connection);
    if (!lease) {
        return failure_of(lease);
    }
    if (!wire::is_quoin(lease->channel().terms().product)) {
        return refuse(Reason::function_not_supported,
                      "the server is not Quoin, so Quoin's tools cannot administer it");
    }
    wire::AdministrationCall call{verb, value, static_cast<std::uint32_t>(text.size())};
    wire::CommandResponse response;
    Reply reply = lease->channel().exchange(
        {.type = wire::SegmentType::administration, .data = bytes_of(text)}, call, call, [&] {
            response.text.resize(std::min(call.length, wire::largest_message));
            return std::as_writable_bytes(std::span{response.text});
        });
    if (reply.verdict.failed()) {
        return refuse(reply.verdict.reason, std::move(reply.verdict.explanation));
    }
    response.outcome = static_cast<wire::CommandOutcome>(call.value);
    return response;
}

}  // namespace

Outcome<wire::CommandResponse> run_command(MQHCONN connection, std::string_view command) {
    if (command.size() > wire::AdministrationCall::longest_command) {
        return refuse(Reason::data_length_error, "a command may be at most 1 MiB long");
    }
    return ask(connection, Verb::run_command, 0, command);
}

Outcome<void> request_stop(MQHCONN connection, wire::StopMode mode) {
    return ask(connection, Verb::stop, static_cast<std::int32_t>(mode)).map([](const auto&) {});
}

Outcome<std::string> server_status(MQHCONN connection) {
    return ask(connection, Verb::status).map([](auto response) {
        return std::move(response.text);
    });
}

Outcome<std::vector<BranchSummary>> list_transactions(MQHCONN connection) {
    return ask(connection, Verb::list_transactions)
        .and_then([](const auto& response) -> Outcome<std::vector<BranchSummary>> {
            Decoder decoder{bytes_of(response.text)};
            std::vector<BranchSummary> branches = decode_branch_summaries(decoder);
            if (!decoder.ok()) {
                return refuse(Reason::function_not_supported, "the server is newer than this tool");
            }
            return branches;
        });
}

Outcome<ResolutionVerdict> resolve_transaction(MQHCONN connection, std::uint64_t number,
                                               Resolution resolution) {
    Bytes name;
    Encoder{name}.put(number);
    return ask(connection, Verb::resolve_transaction, static_cast<std::int32_t>(resolution),
               text_of(name))
        .map([](auto response) {
            return ResolutionVerdict{static_cast<XaCode>(response.outcome),
                                     std::move(response.text)};
        });
}

std::string last_explanation() {
    return thread_explanation();
}

}  // namespace quoin::client
