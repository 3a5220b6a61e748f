#include "cli/messaging/reader.hpp"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/identifier.hpp"

namespace quoin::cli {
namespace {

constexpr std::size_t first_buffer_size = 64 * 1024;
constexpr std::int64_t longest_wait_seconds = INT32_MAX / 1000;

template <std::size_t Size>
std::string field_text(const MQCHAR (&field)[Size]) {
    return escaped(unpadded({field, Size}), Layout::one_line);
}

/// `2026-01-31 23:59:01.25 UTC`. An application may have written anything in these fields.
std::string put_moment(const MQMD& descriptor) {
    std::string digits = field_text(descriptor.PutDate) + field_text(descriptor.PutTime);
    if (digits.size() != 16 || digits.find_first_not_of("0123456789") != std::string::npos) {
        return digits;
    }
    const auto part = [&](std::size_t start) { return digits.substr(start, 2); };
    return fmt::format("{}{}-{}-{} {}:{}:{}.{} UTC", part(0), part(2), part(4), part(6), part(8),
                       part(10), part(12), part(14));
}

/// The body after any MQRFH2 headers, in which JMS keeps a message's properties. From one that is
/// malformed onwards, everything counts as body.
std::string_view without_properties(const Message& message) {
    std::string_view body = message.body;
    MQRFH2 header{.Encoding = message.descriptor.Encoding};
    std::ranges::copy(message.descriptor.Format, header.Format);
    while (std::string_view{header.Format, sizeof header.Format} == MQFMT_RF_HEADER_2 &&
           body.size() >= sizeof header && body.starts_with(MQRFH_STRUC_ID)) {
        // Each header says how the next is encoded.
        const bool is_big_endian = (header.Encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL;
        const auto native = [&](MQLONG number) {
            const auto bits = static_cast<std::uint32_t>(number);
            return is_big_endian ? be32toh(bits) : le32toh(bits);
        };
        std::memcpy(&header, body.data(), sizeof header);
        header.Encoding = static_cast<MQLONG>(native(header.Encoding));
        const std::size_t length = native(header.StrucLength);
        if (length < sizeof header || length > body.size()) {
            break;
        }
        body.remove_prefix(length);
    }
    return body;
}

std::string details_of(const Message& message) {
    const MQMD& descriptor = message.descriptor;
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) {
            text += fmt::format("{:<16}{}\n", label, value);
        }
    };
    line("Message id:", spell_identifier(descriptor.MsgId));
    line("Correlation id:", spell_identifier(descriptor.CorrelId));
    line("Put at:", put_moment(descriptor));
    line("Put by:", field_text(descriptor.PutApplName));
    line("User:", field_text(descriptor.UserIdentifier));
    line("Persistent:", descriptor.Persistence == MQPER_PERSISTENT ? "yes" : "no");
    line("Priority:", std::to_string(descriptor.Priority));
    if (descriptor.Expiry != MQEI_UNLIMITED) {
        line("Expires in:", fmt::format("{}.{} s", descriptor.Expiry / 10, descriptor.Expiry % 10));
    }
    line("Reply to:", field_text(descriptor.ReplyToQ));
    line("Backouts:", std::to_string(descriptor.BackoutCount));
    line("Format:", field_text(descriptor.Format));
    line("CCSID:", std::to_string(descriptor.CodedCharSetId));
    line("Length:", std::to_string(message.body.size()));
    return text + '\n';
}

}  // namespace

std::vector<Option> ReadOptions::declare(std::string_view count_help) {
    return {
        {"QUEUE", &queue, "The queue, in its own letter case", {}, Presence::required},
        manager_option(destination),
        {"-n,--count", Number{&count, 1, INT64_MAX}, count_help, "N"},
        {"-w,--wait", Number{&wait_seconds, 0, longest_wait_seconds},
         "Wait this long for each message", "SECONDS"},
        {"--follow", &follow, "Wait for messages without end"},
        {"--message-id", &message_id, "Only a message with this id", "ID"},
        {"--correlation-id", &correlation_id, "Only messages with this correlation id", "ID"},
        {"-d,--details", &details, "Print each message's descriptor before its body"},
        {"--raw", &raw, "Print the exact bytes: keep any headers, and add no newline"},
    };
}

Result<void> ReadOptions::read_identifiers() {
    return read_identifier("--message-id", message_id, wanted.MsgId).and_then([&] {
        return read_identifier("--correlation-id", correlation_id, wanted.CorrelId);
    });
}

Result<MessageReader> MessageReader::open(const ReadOptions& options, Mode mode) {
    const MQLONG open_options = mode == Mode::browse ? MQOO_BROWSE : MQOO_INPUT_AS_Q_DEF;
    return open_queue(options.destination, options.queue, open_options).map([&](OpenQueue queue) {
        return MessageReader{options, mode, std::move(queue)};
    });
}

MessageReader::MessageReader(const ReadOptions& options, Mode mode, OpenQueue queue)
    : options_(options), queue_(std::move(queue)), buffer_(first_buffer_size, '\0') {
    get_options_.Options = MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING |
                           (mode == Mode::browse ? MQGMO_BROWSE_NEXT : MQGMO_SYNCPOINT);
    get_options_.WaitInterval = options.follow && !options.wait_seconds
                                    ? MQWI_UNLIMITED
                                    : static_cast<MQLONG>(options.wait_seconds.value_or(0) * 1000);
}

Result<std::optional<Message>> MessageReader::next() {
    for (;;) {
        MQMD descriptor = options_.wanted;
        descriptor.Version = MQMD_VERSION_2;
        MQLONG length = 0;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQGET(queue_.session.handle(), queue_.handle, &descriptor, &get_options_,
              static_cast<MQLONG>(buffer_.size()), buffer_.data(), &length, &completion, &reason);
        const auto size = static_cast<std::size_t>(std::max(length, 0));
        if (reason == MQRC_NO_MSG_AVAILABLE) {
            return std::nullopt;
        }
        if (reason == MQRC_TRUNCATED_MSG_FAILED && size > buffer_.size()) {
            buffer_.resize(size);  // The message, and a browse's cursor, stayed where they were.
        } else if (completion == MQCC_FAILED || reason == MQRC_TRUNCATED_MSG_FAILED) {
            return cannot("read " + queue_.name, refusal_of(reason).value());
        } else {
            return Message{descriptor, std::string_view{buffer_}.substr(0, size)};
        }
    }
}

Result<void> MessageReader::print(const Message& message, const StandardOutput& output) const {
    std::string text = options_.details ? details_of(message) : std::string{};
    text += options_.raw ? message.body : without_properties(message);
    if (!options_.raw) {
        text += options_.details ? "\n\n" : "\n";
    }
    return output.write(text);
}

}  // namespace quoin::cli
