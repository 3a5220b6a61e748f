// `quoin browse`: prints the messages on a queue and leaves them there.
#include "cli/messaging/reader.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

class Browse final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "browse",
                .summary = "Print the messages on a queue, and leave them there",
                .options = options_.declare("Stop after this many messages"),
                .details = R"(An ID is 48 hexadecimal digits, or a text of up to 24 bytes.

Examples:
  quoin browse DEV.QUEUE.1
  quoin browse DEV.DEAD.LETTER.QUEUE --details --count 5

Exit codes: 0 done, even if the queue is empty; 1 failed; 2 bad command line.)"};
    }

    int run() override {
        if (const auto read = options_.read_identifiers(); !read) {
            return complain("browse", read.error(), exit_misused);
        }
        const auto browsed = browse();
        return browsed ? 0 : complain("browse", browsed.error());
    }

private:
    Result<void> browse() {
        const StandardOutput output;
        auto reader = MessageReader::open(options_, MessageReader::Mode::browse);
        if (!reader) {
            return failure_of(reader);
        }
        for (std::int64_t left = options_.count.value_or(INT64_MAX); left > 0; --left) {
            const auto message = reader->next();
            if (!message) {
                return failure_of(message);
            }
            if (!*message) {
                break;
            }
            if (auto printed = reader->print(**message, output); !printed) {
                return printed;
            }
        }
        return {};
    }

    ReadOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> make_browse() {
    return std::make_unique<Browse>();
}

}  // namespace quoin::cli
