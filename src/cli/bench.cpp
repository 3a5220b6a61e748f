// `quoin bench`: measures round trips through a running queue manager.
#include "cli/bench/own_queue.hpp"
#include "cli/bench/report.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

class Bench final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "bench",
            .summary = "Measure a queue manager's rate and latency",
            .options =
                {manager_option(destination_),
                 {"-r,--requesters", Number{&requesters_, 1, 1000},
                  "Requests in flight, each with two connections (1)", "N"},
                 {"--size", Number{&size_, 0, 100 * mebibyte}, "Of each message (2048)", "BYTES"},
                 {"-p,--persistent", &is_persistent_, "Use persistent messages, under syncpoint"},
                 {"--chained", &is_chained_, "Send each put, commit and get together"},
                 {"--seconds", Number{&seconds_, 1, 86'400}, "How long to measure (5)", "SECONDS"},
                 {"--warm-up", Number{&warm_up_, 0, 3600}, "How long to run first (2)", "SECONDS"},
                 {"-w,--wait", Number{&wait_, 1, 3600}, "How long a reply may take (30)",
                  "SECONDS"},
                 {"--model", &model_, "The model queue to make its two queues from", "QUEUE"},
                 {"--json", &is_json_, "Print the result as JSON"}},
            .details = R"(A round trip is a request and its reply: two puts and two gets.
It uses only queues that it makes, and removes them. It runs as fast as it can,
so the queue manager's other work slows down meanwhile.

Examples:
  quoin bench
  quoin bench -m QM1 --requesters 32 --persistent --chained --json

Exit codes: 0 done, 1 failed or interrupted, 2 bad command line.)"};
    }

    int run() override {
        const bench::Workload workload = chosen_workload();
        // Each requester and its responder hold four bodies between them.
        if (workload.requesters * workload.size > 256 * mebibyte) {
            return complain("bench", {"--requesters times --size may be 256 MiB at most"},
                            exit_misused);
        }
        if (workload.model.empty()) {
            return complain("bench", {"--model needs the name of a model queue"}, exit_misused);
        }
        const auto exit_code = connect(destination_).and_then([&](const Session& session) {
            note_interruptions();
            return with_own_queues(session, workload);
        });
        return exit_code ? *exit_code : complain("bench", exit_code.error());
    }

private:
    static constexpr std::int64_t mebibyte = 1024 * 1024;

    [[nodiscard]] bench::Workload chosen_workload() const {
        // Every queue manager has these two, which unlike the default model let getters share.
        const char* usual_model =
            is_persistent_ ? "SYSTEM.DURABLE.MODEL.QUEUE" : "SYSTEM.JMS.TEMPQ.MODEL";
        return {.destination = destination_,
                .model = model_.value_or(usual_model),
                .requesters = static_cast<std::size_t>(requesters_.value_or(1)),
                .size = static_cast<std::size_t>(size_.value_or(2048)),
                .is_persistent = is_persistent_,
                .is_chained = is_chained_,
                .warm_up = std::chrono::seconds{warm_up_.value_or(2)},
                .duration = std::chrono::seconds{seconds_.value_or(5)},
                .patience = std::chrono::seconds{wait_.value_or(30)}};
    }

    [[nodiscard]] Result<int> with_own_queues(const Session& session,
                                              const bench::Workload& workload) const {
        auto requests = bench::OwnQueue::make(session, workload, "REQUESTS");
        if (!requests) {
            return failure_of(requests);
        }
        auto replies = bench::OwnQueue::make(session, workload, "REPLIES");
        if (!replies) {
            return failure_of(replies);
        }
        const bench::Subject subject = bench::subject_of(session, requests->queue_manager());
        int exit_code = 0;
        for (const Result<void>& outcome :
             {measure_and_print(subject, workload, requests->name(), replies->name()),
              requests->remove(), replies->remove()}) {
            exit_code = outcome ? exit_code : complain("bench", outcome.error());
        }
        return exit_code;
    }

    [[nodiscard]] Result<void> measure_and_print(const bench::Subject& subject,
                                                 const bench::Workload& workload,
                                                 const std::string& requests,
                                                 const std::string& replies) const {
        const StandardOutput output;
        return output.write(is_json_ ? "" : bench::heading(subject, workload))
            .and_then([&] { return bench::measure(workload, requests, replies); })
            .and_then([&](const bench::Measurement& measurement) {
                return output.write(is_json_ ? bench::as_json(subject, workload, measurement)
                                             : bench::figures(measurement));
            });
    }

    Destination destination_;
    std::optional<std::int64_t> requesters_;
    std::optional<std::int64_t> size_;
    std::optional<std::int64_t> seconds_;
    std::optional<std::int64_t> warm_up_;
    std::optional<std::int64_t> wait_;
    std::optional<std::string> model_;
    bool is_persistent_ = false;
    bool is_chained_ = false;
    bool is_json_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_bench() {
    return std::make_unique<Bench>();
}

}  // namespace quoin::cli
