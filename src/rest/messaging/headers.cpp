#include "rest/messaging/headers.hpp"

#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/letters.hpp"
#include "message/correlation.hpp"
#include "rest/messaging/user_properties.hpp"

namespace quoin::rest {
namespace {

using message::Descriptor;
using message::identifier_prefix;
using message::Persistence;

constexpr std::string_view correlation_property = "JMSCorrelationID";
constexpr std::size_t longest_correlation_text = 256;
constexpr std::int32_t usual_priority = 4;
constexpr std::int32_t highest_priority = 9;
constexpr std::int64_t milliseconds_in_a_tenth = 100;

std::string spell(ByteView identifier, int version) {
    return fmt::format("{}{}", version >= 3 ? identifier_prefix : "",
                       lower_case(to_hex(identifier)));
}

template <typename Identifier>
Checked<Identifier> read_identifier(std::string_view text, std::string_view name) {
    text.remove_prefix(text.starts_with(identifier_prefix) ? identifier_prefix.size() : 0);
    if (text.size() != 2 * sizeof(Identifier) ||
        !std::ranges::all_of(text,
                             [](unsigned char digit) { return absl::ascii_isxdigit(digit); })) {
        return bad_request(fmt::format("{} takes 48 hexadecimal digits.", name));
    }
    return Identifier::from(bytes_of(absl::HexStringToBytes(std::string{text})));
}

/// To the queue manager, zeros would match every message.
template <typename Identifier>
Checked<void> choose_by(Identifier& chosen, std::string_view text, std::string_view name) {
    return read_identifier<Identifier>(text, name).and_then([&](Identifier found) -> Checked<void> {
        if (found.is_none()) {
            return bad_request(fmt::format("{} cannot be all zeros.", name));
        }
        chosen = found;
        return {};
    });
}

bool is_own_text(std::string_view correlation, int version) {
    return version >= 3 && !correlation.starts_with(identifier_prefix);
}

Checked<void> check_own_text(std::string_view text, std::string_view name) {
    if (text.empty() || text.size() > longest_correlation_text) {
        return bad_request(fmt::format("{} takes 1 to {} bytes.", name, longest_correlation_text));
    }
    return {};
}

Checked<void> set_correlation(Envelope& envelope, std::string_view text, int version) {
    constexpr std::string_view name = "ibm-mq-md-correlationId";
    if (!is_own_text(text, version)) {
        return read_identifier<CorrelationId>(text, name).map([&](CorrelationId found) {
            envelope.descriptor.correlation_id = found;
        });
    }
    return check_own_text(text, name).map([&] {
        envelope.descriptor.correlation_id = message::correlation_id_for_text(text);
        envelope.properties.set(correlation_property, std::string{text});
    });
}

/// As in JMS, 0 means for ever.
Checked<void> set_expiry(Descriptor& descriptor, std::string_view text) {
    if (lower_case(text) == "unlimited") {
        return {};
    }
    return read_number(text, "ibm-mq-md-expiry, unless it is unlimited,", INT32_MAX)
        .map([&](std::int32_t milliseconds) {
            const auto tenths =
                (milliseconds + milliseconds_in_a_tenth - 1) / milliseconds_in_a_tenth;
            descriptor.expiry = tenths == 0 ? MQEI_UNLIMITED : static_cast<std::int32_t>(tenths);
        });
}

Checked<void> set_persistence(Descriptor& descriptor, std::string_view text) {
    const std::string word = lower_case(text);
    if (word != "persistent" && word != "nonpersistent") {
        return bad_request("ibm-mq-md-persistence takes persistent or nonPersistent.");
    }
    descriptor.persistence =
        word == "persistent" ? Persistence::persistent : Persistence::not_persistent;
    return {};
}

Checked<void> set_priority(Descriptor& descriptor, std::string_view text) {
    if (lower_case(text) == "asdestination") {
        descriptor.priority = MQPRI_PRIORITY_AS_Q_DEF;
        return {};
    }
    return read_number(text, "ibm-mq-md-priority, unless it is asDestination,", highest_priority)
        .map([&](std::int32_t priority) { descriptor.priority = priority; });
}

Checked<void> set_reply_queue(Descriptor& descriptor, std::string_view text) {
    const auto is_name = [](std::string_view name) {
        return is_valid_name(name) && name.size() <= QueueName::capacity;
    };
    const std::string_view queue = text.substr(0, text.find('@'));
    const std::string_view manager = text.substr(std::min(queue.size() + 1, text.size()));
    if (!is_name(queue) || (!manager.empty() && !is_name(manager))) {
        return bad_request("ibm-mq-md-replyTo takes QUEUE or QUEUE@QMGR.");
    }
    descriptor.type = MQMT_REQUEST;
    descriptor.reply_queue = QueueName{queue};
    descriptor.reply_queue_manager = QueueManagerName{manager};
    return {};
}

Checked<void> apply(const http::Field& header, Envelope& envelope, int version) {
    const auto& [name, value] = header;
    if (name == "ibm-mq-md-correlationid") {
        return set_correlation(envelope, value, version);
    }
    if (name == "ibm-mq-md-expiry") {
        return set_expiry(envelope.descriptor, value);
    }
    if (name == "ibm-mq-md-persistence") {
        return set_persistence(envelope.descriptor, value);
    }
    if (name == "ibm-mq-md-priority") {
        return set_priority(envelope.descriptor, value);
    }
    if (name == "ibm-mq-md-replyto") {
        return set_reply_queue(envelope.descriptor, value);
    }
    return name == "ibm-mq-usr" ? read_user_properties(value, envelope.properties)
                                : Checked<void>{};
}

Checked<void> check_is_text(const http::Request& request) {
    const std::string type = request.media_type();
    if (!type.starts_with("text/") && type != "application/json" && type != "application/xml") {
        return bad_request(
            "The Content-Type must be text/*, application/json or application/xml, in UTF-8.",
            http::Status::unsupported_media_type);
    }
    return {};
}

}  // namespace

Checked<std::int32_t> read_number(std::string_view text, std::string_view name, std::int32_t most) {
    std::int32_t number = -1;
    const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
    if (end != text.end() || number < 0 || number > most) {
        return bad_request(fmt::format("{} takes a number from 0 to {}.", name, most));
    }
    return number;
}

Checked<Envelope> read_envelope(const http::Request& request, int version) {
    Envelope envelope{{.ccsid = utf8,
                       .format = message::Format{MQFMT_STRING},
                       .priority = version >= 3 ? MQPRI_PRIORITY_AS_Q_DEF : usual_priority,
                       .persistence = Persistence::not_persistent}};
    Checked<void> read = check_is_text(request);
    for (const http::Field& header : request.headers) {
        read = read ? apply(header, envelope, version) : read;
    }
    if (!envelope.properties.empty()) {
        envelope.properties.set("mcd.Msd", std::string{"jms_text"});
    }
    return read.map([&] { return std::move(envelope); });
}

Checked<Choice> read_choice(const http::Request& request, int version) {
    Choice choice;
    Checked<void> read;
    if (const auto text = request.parameter("messageId")) {
        read = choose_by(choice.message_id, *text, "messageId");
    }
    const auto correlation = request.parameter("correlationId");
    if (read && correlation && is_own_text(*correlation, version)) {
        read = check_own_text(*correlation, "correlationId");
        choice.selection =
            fmt::format("{} = '{}'", correlation_property,
                        absl::StrReplaceAll(std::string{*correlation}, {{"'", "''"}}));
    } else if (read && correlation) {
        read = choose_by(choice.correlation_id, *correlation, "correlationId");
    }
    return read.map([&] { return std::move(choice); });
}

std::string text_of(const MessageId& identifier, int version) {
    return spell(identifier.bytes, version);
}

std::optional<std::string> correlation_of(const Envelope& envelope, int version) {
    const message::PropertyValue* const own = envelope.properties.find(correlation_property);
    if (version >= 3 && own != nullptr) {
        return message::to_text(*own);
    }
    const CorrelationId& identifier = envelope.descriptor.correlation_id;
    return identifier.is_none() ? std::nullopt : std::optional{spell(identifier.bytes, version)};
}

std::vector<http::Field> headers_of(const Envelope& envelope, int version) {
    const Descriptor& descriptor = envelope.descriptor;
    std::vector<http::Field> headers{
        {"Content-Type", "text/plain;charset=utf-8"},
        {"ibm-mq-md-messageId", text_of(descriptor.message_id, version)},
        {"ibm-mq-md-expiry", descriptor.expiry == MQEI_UNLIMITED
                                 ? "unlimited"
                                 : std::to_string(descriptor.expiry * milliseconds_in_a_tenth)},
        {"ibm-mq-md-persistence",
         descriptor.persistence == Persistence::persistent ? "persistent" : "nonPersistent"}};
    if (auto correlation = correlation_of(envelope, version)) {
        headers.push_back({"ibm-mq-md-correlationId", std::move(*correlation)});
    }
    if (!descriptor.reply_queue.empty()) {
        headers.push_back(
            {"ibm-mq-md-replyTo", fmt::format("{}@{}", descriptor.reply_queue.view(),
                                              descriptor.reply_queue_manager.view())});
    }
    if (version >= 3) {
        headers.push_back({"ibm-mq-md-priority", std::to_string(descriptor.priority)});
        if (std::string own = write_user_properties(envelope.properties); !own.empty()) {
            headers.push_back({"ibm-mq-usr", std::move(own)});
        }
    }
    return headers;
}

}  // namespace quoin::rest
