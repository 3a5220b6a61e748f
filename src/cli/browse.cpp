// `quoin browse`: prints the messages on a queue and leaves them there.
#include "cli/messaging/receiving.hpp"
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
  quoin browse SCANS --descriptor --hex

Exit codes: 0 done, even if the queue is empty; 1 failed; 2 bad command line;
3 no message for --file.)"};
    }

    int run() override {
        if (const auto checked = options_.check(false); !checked) {
            return complain("browse", checked.error(), exit_misused);
        }
        const bool wants_one = options_.printing.file.has_value();
        const auto shown = options_.read(Reading::browse,
                                         options_.choice.count.value_or(wants_one ? 1 : INT64_MAX));
        if (!shown) {
            return complain("browse", shown.error());
        }
        return wants_one && *shown == 0 ? complain_of_too_few("browse", 0, options_.choice.queue)
                                        : 0;
    }

private:
    ReadOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> make_browse() {
    return std::make_unique<Browse>();
}

}  // namespace quoin::cli
