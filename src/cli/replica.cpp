// `quoin replica handover` and `quoin replica detach`.
#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "replica/opening.hpp"
#include "server/group/control.hpp"
#include "server/instance.hpp"
#include "store/posix_disk.hpp"

namespace quoin::cli {
namespace {

class ReplicaMenu final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "replica",
            .summary = "Hand over the lead of a group, or take a replica out of one",
            .details = "'quoin serve --replica' runs one, and 'dspmq -o nativeha -x' shows it."};
    }

    int run() override {
        return complain("replica", {"say handover or detach\nTry 'quoin replica --help'."},
                        exit_misused);
    }
};

/// Acts on one queue manager's folder, and prints one result.
class ReplicaCommand : public Subcommand {
public:
    int run() final {
        const StandardOutput output;
        const Result<void> done =
            find_existing(name_)
                .map_error([](const ControlFailure& failure) { return Error{failure.message}; })
                .and_then([&](const Existing& found) { return act(found); })
                .and_then([&](const std::string& text) { return output.write(text); });
        return done ? 0 : complain(usage().name, done.error());
    }

protected:
    Option name_option() {
        return {"-m,--manager", &name_, "The queue manager; otherwise the default one", "NAME"};
    }

private:
    virtual Result<std::string> act(const Existing& found) = 0;

    std::optional<std::string> name_;
};

class Handover final : public ReplicaCommand {
public:
    Usage usage() override {
        return {.name = "replica handover",
                .summary = "Move the queue manager from this replica, which leads, to another",
                .options = {name_option(),
                            {"--to", &successor_, "Otherwise the best placed", "REPLICA"}},
                .details =
                    "Applications are asked to reconnect. This replica goes on as a follower.\n\n"
                    "Exit codes: 0 done, 1 failed, 2 bad command line."};
    }

private:
    Result<std::string> act(const Existing& found) override {
        return server::group::ask_for_handover(found.folder, successor_)
            .and_then([&](const replica::Report& before) { return await_leader(found, before); });
    }

    [[nodiscard]] Result<std::string> await_leader(const Existing& found,
                                                   const replica::Report& before) const {
        using namespace std::chrono_literals;
        const auto deadline = std::chrono::steady_clock::now() + 60s;
        for (; std::chrono::steady_clock::now() < deadline; std::this_thread::sleep_for(10ms)) {
            const replica::Report now =
                server::group::ask_for_report(found.folder).value_or(before);
            const auto leader = std::ranges::find(now.instances, replica::Role::active,
                                                  &replica::InstanceReport::role);
            if (const auto status = server::status_of(found.folder); status && !status->holder) {
                return std::string{"This replica has ended, as it had been told to.\n"};
            }
            if (now.term == before.term || leader == now.instances.end()) {
                continue;
            }
            if (leader->name == before.name ||
                (!successor_.empty() && leader->name != successor_)) {
                return fail(fmt::format("the group has chosen replica {} instead", leader->name));
            }
            return fmt::format("Replica {} leads now.\n", leader->name);
        }
        return fail("no replica has taken over within a minute: see the logs");
    }

    std::string successor_;
};

class Detach final : public ReplicaCommand {
public:
    Usage usage() override {
        return {
            .name = "replica detach",
            .summary = "Make a stopped replica a queue manager that stands alone",
            .options = {name_option()},
            .details =
                "This is for a group that has lost its majority for good, or is no longer\n"
                "wanted. A replica that was not in sync lacks committed work, and the others\n"
                "must never run again with their data: both copies would deliver each message.\n\n"
                "Exit codes: 0 done, 1 failed, 2 bad command line."};
    }

private:
    Result<std::string> act(const Existing& found) override {
        return server::FolderLock::acquire(found.folder).and_then([&](const server::FolderLock&) {
            return store::open_posix_disk(server::store_path(found.folder))
                .and_then([](const auto& disk) { return replica::detach(*disk); })
                .map([&] {
                    server::group::remove_control_socket(found.folder);
                    return fmt::format(
                        "{} stands alone now. Delete the other replicas with dltmqm.\n",
                        found.name.view());
                });
        });
    }
};

}  // namespace

std::unique_ptr<Subcommand> make_replica() {
    return std::make_unique<ReplicaMenu>();
}

std::unique_ptr<Subcommand> make_replica_handover() {
    return std::make_unique<Handover>();
}

std::unique_ptr<Subcommand> make_replica_detach() {
    return std::make_unique<Detach>();
}

}  // namespace quoin::cli
