// `quoin put`: puts messages on a queue, from arguments, files or lines of standard input.
#include <fmt/core.h>

#include "base/names.hpp"
#include "base/text_decoder.hpp"
#include "cli/messaging/identifier.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/input.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

constexpr std::size_t largest_message = 100 * 1024 * 1024;
constexpr MQLONG utf8_ccsid = 1208;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Calls `use` with each line as it arrives, in UTF-8 and without its line end.
template <typename Use>
Result<void> for_each_line(Input& input, Use use) {
    TextDecoder decoder;
    std::string line;
    bool is_first = true;
    const auto end_line = [&] {
        if (std::exchange(is_first, false) && line.starts_with(byte_order_mark)) {
            line.erase(0, byte_order_mark.size());
        }
        if (line.ends_with('\r')) {
            line.pop_back();
        }
        return use(std::exchange(line, {}));
    };
    for (bool at_end = false; !at_end;) {
        const auto bytes = input.read_some();
        if (!bytes) {
            return failure_of(bytes);
        }
        at_end = bytes->empty();
        for (const char letter : at_end ? decoder.finish() : decoder.decode(*bytes)) {
            if (letter != '\n') {
                line += letter;
            } else if (auto used = end_line(); !used) {
                return used;
            }
        }
        if (line.size() > largest_message) {
            return fail(fmt::format("a line has more than the limit of {} bytes", largest_message));
        }
    }
    return line.empty() || line == byte_order_mark ? Result<void>{} : end_line();
}

template <std::size_t Size>
Result<void> fill(MQCHAR (&field)[Size], std::string_view option, std::string_view text) {
    if (text.size() > Size) {
        return fail(fmt::format("{} takes {} characters at most", option, Size));
    }
    pad_into(field, text);
    return {};
}

class Put final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "put",
            .summary = "Put messages on a queue",
            .options =
                {
                    {"QUEUE", &queue_, "The queue, in its own letter case", {}, Presence::required},
                    {"TEXT", &texts_, "A message for each one"},
                    manager_option(destination_),
                    {"-f,--file", &files_,
                     "A message of the file's exact bytes; - is standard input", "FILE"},
                    {"-p,--persistent", &persistent_, "Survive a restart, whatever DEFPSIST says"},
                    {"--non-persistent", &non_persistent_, "Do not survive a restart"},
                    {"--priority", Number{&priority_, 0, 9}, "From 0 to 9, instead of DEFPRTY",
                     "N"},
                    {"--expiry", Number{&expiry_seconds_, 1, 99'999'999},
                     "Discard a message that is not got in this time", "SECONDS"},
                    {"--correlation-id", &correlation_id_,
                     "48 hexadecimal digits, or a text of up to 24 bytes", "ID"},
                    {"--reply-to", &reply_queue_, "Make requests, to be answered on this queue",
                     "QUEUE"},
                    {"--format", &format_, "Instead of MQSTR for UTF-8 text and none for the rest",
                     "NAME"},
                    {"--print-id", &print_id_, "Print each message's id"},
                },
            .details = R"(With no TEXT and no file, each line of standard input is a message.

Examples:
  quoin put DEV.QUEUE.1 'Hello, world' --persistent
  seq 100 | quoin put DEV.QUEUE.1
  quoin put SCANS --file scan.png

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        if (const auto described = describe_messages(); !described) {
            return complain("put", described.error(), exit_misused);
        }
        const auto done =
            open_queue(destination_, queue_, MQOO_OUTPUT).and_then([&](const OpenQueue& queue) {
                return put_all(queue);
            });
        if (done) {
            return 0;
        }
        const std::string progress = fmt::format("\nMessages put before this: {}.", count_);
        return complain("put", {done.error().message + (count_ > 0 ? progress : "")});
    }

private:
    Result<void> describe_messages() {
        if (persistent_ && non_persistent_) {
            return fail("--persistent and --non-persistent exclude each other");
        }
        if (persistent_ || non_persistent_) {
            descriptor_.Persistence = persistent_ ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
        }
        descriptor_.Priority = static_cast<MQLONG>(priority_.value_or(MQPRI_PRIORITY_AS_Q_DEF));
        if (expiry_seconds_) {
            descriptor_.Expiry = static_cast<MQLONG>(*expiry_seconds_ * 10);
        }
        descriptor_.MsgType = reply_queue_ ? MQMT_REQUEST : MQMT_DATAGRAM;
        descriptor_.CodedCharSetId = utf8_ccsid;
        return fill(descriptor_.ReplyToQ, "--reply-to", reply_queue_.value_or(""))
            .and_then([&] { return fill(descriptor_.Format, "--format", format_.value_or("")); })
            .and_then([&] {
                return read_identifier("--correlation-id", correlation_id_, descriptor_.CorrelId);
            });
    }

    Result<void> put_all(const OpenQueue& queue) {
        const auto put_one = [&](std::string body) { return put(queue, std::move(body)); };
        if (texts_.empty() && files_.empty()) {
            return Input::open("-").and_then(
                [&](Input input) { return for_each_line(input, put_one); });
        }
        for (const std::string& text : texts_) {
            if (auto done = put_one(text); !done) {
                return done;
            }
        }
        for (const std::string& path : files_) {
            auto done = Input::open(path)
                            .and_then([](Input input) { return input.read_all(largest_message); })
                            .and_then(put_one);
            if (!done) {
                return done;
            }
        }
        return {};
    }

    Result<void> put(const OpenQueue& queue, std::string body) {
        MQMD descriptor = descriptor_;
        if (!format_ && is_text(body)) {
            pad_into(descriptor.Format, MQFMT_STRING);
        }
        MQPMO options = {MQPMO_DEFAULT};
        options.Options = MQPMO_NO_SYNCPOINT | MQPMO_SYNC_RESPONSE | MQPMO_FAIL_IF_QUIESCING;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQPUT(queue.session.handle(), queue.handle, &descriptor, &options,
              static_cast<MQLONG>(body.size()), body.data(), &completion, &reason);
        if (completion == MQCC_FAILED) {
            return cannot("put to " + queue.name, refusal_of(reason).value());
        }
        ++count_;
        return print_id_ ? StandardOutput{}.write(spell_identifier(descriptor.MsgId) + '\n')
                         : Result<void>{};
    }

    Destination destination_;
    std::string queue_;
    std::vector<std::string> texts_;
    std::vector<std::string> files_;
    bool persistent_ = false;
    bool non_persistent_ = false;
    std::optional<std::int64_t> priority_;
    std::optional<std::int64_t> expiry_seconds_;
    std::optional<std::string> correlation_id_;
    std::optional<std::string> reply_queue_;
    std::optional<std::string> format_;
    bool print_id_ = false;

    MQMD descriptor_ = {MQMD_DEFAULT};
    std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<Subcommand> make_put() {
    return std::make_unique<Put>();
}

}  // namespace quoin::cli
