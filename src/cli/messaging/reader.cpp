#include "cli/messaging/reader.hpp"

#include <algorithm>
#include <utility>

#include "cli/messaging/identifier.hpp"

namespace quoin::cli {
namespace {

constexpr std::size_t first_buffer_size = 64 * 1024;

}  // namespace

MessageReader::MessageReader(OpenObject queue, MQLONG options, MQLONG wait, const MQMD& wanted)
    : queue_(std::move(queue)), buffer_(first_buffer_size, '\0') {
    match(MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID, wanted);
    options_.Version = MQGMO_VERSION_2;
    options_.Options = options | MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING;
    options_.WaitInterval = wait;
}

void MessageReader::match(MQLONG options, const MQMD& wanted) {
    options_.MatchOptions = options;
    wanted_ = wanted;
    wanted_.Version = MQMD_VERSION_2;
}

Outcome<std::optional<Message>> MessageReader::get() {
    for (;;) {
        MQMD descriptor = wanted_;
        MQLONG length = 0;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQGET(queue_.connection, queue_.handle, &descriptor, &options_,
              static_cast<MQLONG>(buffer_.size()), buffer_.data(), &length, &completion, &reason);
        const auto size = static_cast<std::size_t>(std::max(length, 0));
        if (reason == MQRC_NO_MSG_AVAILABLE) {
            return std::nullopt;
        }
        if (reason == MQRC_TRUNCATED_MSG_FAILED && size > buffer_.size()) {
            buffer_.resize(size);  // The message, and a browse's cursor, stayed where they were.
        } else if (completion == MQCC_FAILED || reason == MQRC_TRUNCATED_MSG_FAILED) {
            return refusal_of(reason);
        } else {
            return Message{descriptor, std::string_view{buffer_}.substr(0, size)};
        }
    }
}

Result<std::optional<Message>> MessageReader::next() {
    return get().map_error(
        [&](const Refusal& refusal) { return cannot("read " + queue_.name, refusal).value(); });
}

std::vector<Option> Choice::declare(std::string_view count_help) {
    return {
        {"QUEUE", &queue, "The queue, in its own letter case", {}, Presence::required},
        manager_option(destination),
        {"-n,--count", Number{&count, 1, INT64_MAX}, count_help, "N"},
        {"--message-id", &message_id, "Only a message with this id", "ID"},
        {"--correlation-id", &correlation_id, "Only messages with this correlation id", "ID"},
        selector_option(selector),
    };
}

Result<void> Choice::read_identifiers() {
    return read_identifier("--message-id", message_id, wanted.MsgId)
        .and_then(
            [&] { return read_identifier("--correlation-id", correlation_id, wanted.CorrelId); })
        .and_then([&] { return check_selector(selector); });
}

Result<MessageReader> Choice::open(const Session& session, Reading reading, MQLONG options,
                                   MQLONG wait) const {
    const bool browses = reading == Reading::browse;
    options |= MQGMO_PROPERTIES_FORCE_MQRFH2 | (browses ? MQGMO_BROWSE_NEXT : MQGMO_SYNCPOINT);
    return open_queue(session, queue,
                      browses ? MQOO_BROWSE : MQOO_INPUT_AS_Q_DEF | MQOO_NO_READ_AHEAD, selector)
        .map([&](OpenObject opened) {
            return MessageReader{std::move(opened), options, wait, wanted};
        });
}

Option selector_option(std::optional<std::string>& selector) {
    return {"-s,--selector", &selector, "Only messages that this is true of: \"price > 10\"",
            "SQL"};
}

Result<void> check_selector(const std::optional<std::string>& selector) {
    if (selector && selector->find_first_not_of(" \t\r\n") == std::string::npos) {
        return fail("--selector is empty, which would select every message");
    }
    return {};
}

}  // namespace quoin::cli
