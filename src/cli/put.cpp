// `quoin put`: puts messages on a queue, from arguments, files or lines of standard input.
#include "cli/messaging/sending.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

class Put final : public Sender {
public:
    Put() : Sender("put") {}

    Usage usage() override {
        std::vector<Option> options = declare(
            {"QUEUE", &queue_, "The queue, in its own letter case", {}, Presence::required});
        options.push_back({"--segment", &allows_segmentation_,
                           "Let the queue manager split a message that is over MAXMSGL"});
        options.push_back({"--group", &is_group_, "Put the messages as one group, all or none"});
        return {.name = "put",
                .summary = "Put messages on a queue",
                .options = std::move(options),
                .details = R"(With no TEXT, file or size, each line of standard input is a message.

Examples:
  quoin put DEV.QUEUE.1 'Hello, world' --persistent
  seq 100 | quoin put DEV.QUEUE.1
  quoin put ORDERS --file order.xml --property region=EU --property items:int=3
  quoin put SCANS --size 40960 --segment

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

private:
    [[nodiscard]] Result<OpenObject> open(const Session& session) const override {
        return open_queue(session, queue_, MQOO_OUTPUT);
    }

    std::string queue_;
};

}  // namespace

std::unique_ptr<Subcommand> make_put() {
    return std::make_unique<Put>();
}

}  // namespace quoin::cli
