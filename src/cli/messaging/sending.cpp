#include "cli/messaging/sending.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/content.hpp"
#include "cli/messaging/identifier.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

constexpr std::size_t largest_message = 100 * 1024 * 1024;
constexpr std::size_t largest_segmented_message = 1024 * 1024 * 1024;

template <std::size_t Size>
Result<void> fill(MQCHAR (&field)[Size], std::string_view option, std::string_view text) {
    if (text.size() > Size) {
        return fail(fmt::format("{} takes {} characters at most", option, Size));
    }
    pad_into(field, text);
    return {};
}

/// Lines of 64 bytes that each start with their offset, so that a piece out of place shows.
std::string generated_body(std::size_t size) {
    std::string line = "0000000000 abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\n";
    std::string body;
    body.reserve(size);
    while (body.size() < size) {
        line.replace(0, line.find(' '), fmt::format("{:010}", body.size()));
        body.append(line, 0, size - body.size());
    }
    return body;
}

}  // namespace

std::vector<Option> Sender::declare(Option target) {
    return {
        target,
        {"TEXT", &texts_, "A message for each one"},
        manager_option(destination_),
        {"-f,--file", &files_, "A message of the file's exact bytes; - is standard input", "FILE"},
        {"--size", Number{&size_, 0, largest_segmented_message}, "A message of generated text",
         "BYTES"},
        {"-n,--count", Number{&copies_, 1, INT64_MAX}, "Send each message this many times", "N"},
        {"-P,--property", &typed_properties_,
         "A property; TYPE is string, bool, int, long, double or bytes", "NAME[:TYPE]=VALUE"},
        {"-p,--persistent", &persistent_, "Survive a restart, whatever DEFPSIST says"},
        {"--non-persistent", &non_persistent_, "Do not survive a restart"},
        {"--priority", Number{&priority_, 0, 9}, "From 0 to 9, instead of DEFPRTY", "N"},
        {"--expiry", Number{&expiry_seconds_, 1, 99'999'999},
         "Discard a message that is not got in this time", "SECONDS"},
        {"--correlation-id", &correlation_id_, "48 hexadecimal digits, or a text of up to 24 bytes",
         "ID"},
        {"--message-id", &message_id_, "Likewise, instead of a new id for each message", "ID"},
        {"--reply-to", &reply_queue_, "Make requests, to be answered on this queue", "QUEUE"},
        {"--format", &format_, "Instead of MQSTR for UTF-8 text and none for the rest", "NAME"},
        {"--ccsid", Number{&ccsid_, 1, 65'535}, "The character set that the bytes are already in",
         "N"},
        {"--print-id", &print_id_, "Print each message's id"},
    };
}

int Sender::run() {
    if (const auto described = check_target().and_then([&] { return describe_messages(); });
        !described) {
        return complain(name_, described.error(), exit_misused);
    }
    const auto done = connect(destination_).and_then([&](const Session& session) {
        return open(session).and_then(
            [&](const OpenObject& target) { return send_all(session, target); });
    });
    if (done) {
        return 0;
    }
    const std::string progress = fmt::format("\nMessages put before this: {}.", count_);
    return complain(name_, {done.error().message + (count_ > 0 ? progress : "")});
}

Result<void> Sender::describe_messages() {
    if (persistent_ && non_persistent_) {
        return fail("--persistent and --non-persistent exclude each other");
    }
    if (!allows_segmentation_ && std::cmp_greater(size_.value_or(0), largest_message)) {
        return fail(
            fmt::format("--size is over the limit of {} bytes for a message that is not "
                        "segmented",
                        largest_message));
    }
    if (persistent_ || non_persistent_) {
        descriptor_.Persistence = persistent_ ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
    }
    if (allows_segmentation_ || is_group_) {
        descriptor_.Version = MQMD_VERSION_2;
        descriptor_.MsgFlags = allows_segmentation_ ? MQMF_SEGMENTATION_ALLOWED : MQMF_NONE;
    }
    descriptor_.Priority = static_cast<MQLONG>(priority_.value_or(MQPRI_PRIORITY_AS_Q_DEF));
    if (expiry_seconds_) {
        descriptor_.Expiry = static_cast<MQLONG>(*expiry_seconds_ * 10);
    }
    descriptor_.MsgType = reply_queue_ ? MQMT_REQUEST : MQMT_DATAGRAM;
    descriptor_.CodedCharSetId = static_cast<MQLONG>(ccsid_.value_or(utf8_ccsid));
    return fill(descriptor_.ReplyToQ, "--reply-to", reply_queue_.value_or(""))
        .and_then([&] { return fill(descriptor_.Format, "--format", format_.value_or("")); })
        .and_then([&] { return read_identifier("--message-id", message_id_, descriptor_.MsgId); })
        .and_then([&] {
            return read_identifier("--correlation-id", correlation_id_, descriptor_.CorrelId);
        })
        .and_then([&] { return read_properties(typed_properties_, properties_); });
}

Result<void> Sender::send_all(const Session& session, const OpenObject& target) {
    const std::size_t limit = allows_segmentation_ ? largest_segmented_message : largest_message;
    const auto send_one = [&](const std::string& body) { return send(target, body); };
    Result<void> done;
    if (texts_.empty() && files_.empty() && !size_) {
        done = Input::open("-").and_then([&](Input input) {
            return input.for_each_line(largest_message, [&](const std::string& line) {
                return send_one(line).map([] { return true; });
            });
        });
    }
    for (const std::string& text : texts_) {
        done = done.and_then([&] { return send_one(text); });
    }
    for (const std::string& path : files_) {
        done = done.and_then([&] { return Input::open(path); })
                   .and_then([&](Input input) { return input.read_all(limit); })
                   .and_then(send_one);
    }
    if (done && size_) {
        done = send_one(generated_body(static_cast<std::size_t>(*size_)));
    }
    if (is_group_ && !done) {
        return fail(done.error().message + "\nNo message of the group was put.");
    }
    return held_ ? end_group(session, target) : done;
}

Result<void> Sender::send(const OpenObject& target, const std::string& body) {
    Result<void> done;
    for (std::int64_t left = copies_.value_or(1); left > 0 && done; --left) {
        if (is_group_) {
            done = held_ ? put(target, *held_, MQMF_MSG_IN_GROUP) : done;
            held_ = body;
        } else {
            done = put(target, body, MQMF_NONE).and_then([&] { return print_identifiers(); });
        }
    }
    return done;
}

Result<void> Sender::end_group(const Session& session, const OpenObject& target) {
    if (const auto done = put(target, *held_, MQMF_LAST_MSG_IN_GROUP); !done) {
        return fail(done.error().message + "\nNo message of the group was put.");
    }
    if (const auto committed = session.commit(); !committed) {
        return cannot("commit the group", committed.error());
    }
    return print_identifiers();
}

Result<void> Sender::put(const OpenObject& target, std::string_view body, MQLONG group_flags) {
    MQMD descriptor = descriptor_;
    descriptor.MsgFlags |= group_flags;
    // Whoever names a character set has text.
    if (!format_ && (ccsid_ || is_text(body))) {
        pad_into(descriptor.Format, MQFMT_STRING);
    }
    Outcome<Bytes> headed;
    if (!properties_.empty()) {
        headed = with_properties(properties_, descriptor, body);
        if (!headed) {
            return cannot("add the properties", headed.error());
        }
        body = text_of(*headed);
    }
    const MQLONG options = is_group_ ? MQPMO_SYNCPOINT | MQPMO_LOGICAL_ORDER : MQPMO_NO_SYNCPOINT;
    if (const auto done = target.put(descriptor, body, options | put_options()); !done) {
        return cannot("put to " + target.name, done.error());
    }
    count_ += is_group_ ? 0 : 1;
    if (print_id_) {
        identifiers_ += spell_identifier(descriptor.MsgId) + '\n';
    }
    return {};
}

Result<void> Sender::print_identifiers() {
    return print_id_ ? StandardOutput{}.write(std::exchange(identifiers_, {})) : Result<void>{};
}

}  // namespace quoin::cli
