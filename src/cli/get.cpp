// `quoin get`: takes messages from a queue and prints them.
#include "cli/messaging/receiving.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

class Get final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options = options_.declare("Take this many messages, instead of one");
        options.push_back({"-a,--all", &all_, "Take messages until there are no more"});
        return {.name = "get",
                .summary = "Take messages from a queue and print them",
                .options = std::move(options),
                .details = R"(A message leaves the queue only once it has been written out.
An ID is 48 hexadecimal digits, or a text of up to 24 bytes.

Examples:
  quoin get DEV.QUEUE.1 --all
  quoin get REPLIES --correlation-id order-17 --wait 30
  quoin get ORDERS --all --selector "region = 'EU'" --json
  quoin get SCANS --complete --file scan.png

Exit codes: 0 done, 1 failed, 2 bad command line, 3 too few messages.)"};
    }

    int run() override {
        const std::optional<std::int64_t> count = options_.choice.count;
        const bool wants_all = all_ || (options_.follow && !count);
        if (const auto checked = options_.check(wants_all); !checked) {
            return complain("get", checked.error(), exit_misused);
        }
        const std::int64_t wanted = count.value_or(wants_all ? INT64_MAX : 1);
        const auto taken = options_.read(Reading::get_under_syncpoint, wanted);
        if (!taken) {
            return complain("get", taken.error());
        }
        return wants_all || *taken == wanted
                   ? 0
                   : complain_of_too_few("get", *taken, options_.choice.queue);
    }

private:
    ReadOptions options_;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_get() {
    return std::make_unique<Get>();
}

}  // namespace quoin::cli
