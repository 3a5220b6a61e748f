// `quoin flow`, and its subcommands run, check and mqsc.
#include <csignal>
#include <cstdio>

#include <fmt/core.h>

#include "cli/flow.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "flow/running/run.hpp"

namespace quoin::cli {
namespace {

class FlowGroup final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "flow",
                .summary = "Route, transform and aggregate messages, as a YAML file says",
                .details = R"(A file with a flow that passes each large order on:

  from: {queue: ORDERS}
  errors: ORDERS.ERRORS
  steps:
    - route:
        - when: {xpath: /order/total > 10000}
          put: ORDERS.LARGE
        - put: ORDERS.SMALL)"};
    }

    int run() override {
        return complain("flow", {"say run, check, test or mqsc\nTry 'quoin flow --help'."},
                        exit_misused);
    }
};

class FlowRun final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "flow run",
                .summary = "Run the flows of a file, until SIGTERM or Ctrl-C",
                .options = {flow_file_option(path_),
                            manager_option(destination_),
                            {"--instances", Number{&instances_, 1, flow::Flow::most_instances},
                             "How many messages each flow handles at once, whatever the file says",
                             "N"},
                            {"--flow", &names_, "Run only this flow; may be repeated", "NAME"}},
                .details = "Exit codes: 0 stopped, 1 could not start, 2 bad command line or file."};
    }

    int run() override {
        const std::optional<flow::FlowFile> file = read_flow_file(path_);
        if (!file) {
            return exit_misused;
        }
        const Result<std::vector<const flow::Flow*>> flows = chosen_flows(*file);
        if (!flows) {
            return complain("flow run", flows.error(), exit_misused);
        }
        const std::string& given = destination_.queue_manager;
        flow::RunSettings settings{
            {given.empty() ? file->queue_manager() : given, binding_from_environment()}};
        if (instances_) {
            settings.instances = static_cast<std::size_t>(*instances_);
        }
        // Neither a log's reader that leaves, nor a log that reaches its size limit, ends the
        // flows.
        static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
        const Result<void> ended = flow::run_flows(*file, *flows, settings);
        return ended ? 0 : complain("flow run", ended.error());
    }

private:
    [[nodiscard]] Result<std::vector<const flow::Flow*>> chosen_flows(
        const flow::FlowFile& file) const {
        for (const std::string& name : names_) {
            if (const auto found = file.find(name); !found) {
                return failure_of(found);
            }
        }
        std::vector<const flow::Flow*> flows;
        for (const flow::Flow& each : file.flows()) {
            if (names_.empty() || std::ranges::count(names_, each.name) > 0) {
                flows.push_back(&each);
            }
        }
        return flows;
    }

    std::string path_;
    Destination destination_;
    std::optional<std::int64_t> instances_;
    std::vector<std::string> names_;
};

class FlowCheck final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "flow check",
                .summary = "Report the mistakes in files of flows, by line and column",
                .options = {{"FILE", &paths_, "The files", {}, Presence::required}},
                .details =
                    "It needs no queue manager. Exit codes: 0 no mistakes, 1 some, 2 bad command "
                    "line."};
    }

    int run() override {
        int exit_code = 0;
        for (const std::string& path : paths_) {
            if (const std::optional<flow::FlowFile> file = read_flow_file(path)) {
                const std::size_t count = file->flows().size();
                fmt::print("{}: {} flow{}, no mistakes\n", escaped(path), count,
                           count == 1 ? "" : "s");
            } else {
                exit_code = exit_failed;
            }
        }
        return exit_code;
    }

private:
    std::vector<std::string> paths_;
};

class FlowMqsc final : public Subcommand {
public:
    Usage usage() override {
        return {.name = "flow mqsc",
                .summary = "Print MQSC that defines the queues which a file of flows names",
                .options = {flow_file_option(path_)},
                .details = R"(A queue that exists already is left as it is, and runmqsc says so.

  quoin flow mqsc orders.yaml | runmqsc QM1)"};
    }

    int run() override {
        const std::optional<flow::FlowFile> file = read_flow_file(path_);
        if (!file) {
            return exit_misused;
        }
        const Result<void> written = StandardOutput{}.write(file->queue_definitions());
        return written ? 0 : complain("flow mqsc", written.error());
    }

private:
    std::string path_;
};

}  // namespace

Option flow_file_option(std::string& path) {
    return {"FILE", &path, "The file of flows", {}, Presence::required};
}

std::optional<flow::FlowFile> read_flow_file(const std::string& path) {
    Result<flow::FlowFile> file = flow::FlowFile::read(path);
    if (!file) {
        fmt::print(stderr, "{}\n", escaped(file.error().message));
        return std::nullopt;
    }
    return std::move(*file);
}

std::unique_ptr<Subcommand> make_flow() {
    return std::make_unique<FlowGroup>();
}

std::unique_ptr<Subcommand> make_flow_run() {
    return std::make_unique<FlowRun>();
}

std::unique_ptr<Subcommand> make_flow_check() {
    return std::make_unique<FlowCheck>();
}

std::unique_ptr<Subcommand> make_flow_mqsc() {
    return std::make_unique<FlowMqsc>();
}

}  // namespace quoin::cli
