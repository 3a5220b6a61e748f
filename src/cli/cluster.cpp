// `quoin cluster demo`: runs a small cluster on loopback until it is interrupted.
#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "cli/demo/plan.hpp"
#include "cli/demo/playground.hpp"
#include "cli/messaging/session.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"
#include "client/administration.hpp"
#include "net/listener.hpp"
#include "server/scripts.hpp"

namespace quoin::cli {
namespace demo {
namespace {

constexpr std::chrono::seconds time_to_form{120};

net::Address loopback(std::uint16_t port) {
    return net::Address::parse("127.0.0.1", port).value();
}

/// Bound, and never listened on. A member can use its port, and while that member is stopped the
/// kernel gives it to nobody else.
struct Ports {
    std::array<std::uint16_t, member_count> numbers{};
    std::vector<net::Descriptor> holders;
};

Result<Ports> reserve_ports(std::optional<std::int64_t> first) {
    Ports ports;
    for (std::uint16_t& number : ports.numbers) {
        const std::int64_t wanted = first ? *first + std::ssize(ports.holders) : 0;
        auto bound = net::bind_tcp(loopback(static_cast<std::uint16_t>(wanted)));
        if (!bound) {
            return fail(bound.error().message + ". Without --port, free ones are chosen");
        }
        number = net::Address::local_end_of(bound->get()).port();
        ports.holders.push_back(std::move(*bound));
    }
    return ports;
}

Result<wire::CommandResponse> command_at(const Member& member, std::string_view command) {
    auto response = Session::connect({std::string{member.name}, MQCNO_LOCAL_BINDING})
                        .and_then([&](const Session& session) {
                            return client::run_command(session.handle(), command);
                        });
    if (!response) {
        return cannot(fmt::format("reach {}", member.name), response.error());
    }
    return std::move(*response);
}

Result<void> carry_out(const Member& member, std::string_view command) {
    return command_at(member, command).and_then([&](const wire::CommandResponse& response) {
        return response.outcome == wire::CommandOutcome::succeeded
                   ? Result<void>{}
                   : fail(fmt::format("{} refused {}: {}", member.name, command,
                                      server::in_one_line(response.text)));
    });
}

Result<void> configure(const Member& member) {
    Result<void> done = carry_out(member, precaution);
    for (const std::string& command : member.commands) {
        done = done.and_then([&] { return carry_out(member, command); });
    }
    return done;
}

Result<void> await_signs(const Member& member) {
    const auto deadline = std::chrono::steady_clock::now() + time_to_form;
    for (auto sign = member.signs.begin(); sign != member.signs.end() && !was_interrupted();) {
        const auto response = command_at(member, sign->command);
        if (!response) {
            return failure_of(response);
        }
        if (response->text.find(sign->text) != std::string::npos) {
            ++sign;
        } else if (std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds{20});
        } else {
            return fail(fmt::format("the cluster has not formed: at {}, {} does not show {}",
                                    member.name, sign->command, sign->text));
        }
    }
    return {};
}

/// All listen before any calls another, so that no channel begins by retrying.
Result<void> form_cluster(const Playground& playground, const std::vector<Member>& members) {
    playground.enter();
    Result<void> done;
    const auto at_each = [&](const auto& step) {
        for (const Member& member : members) {
            done = done.and_then([&] { return step(member); });
        }
    };
    at_each([&](const Member& member) {
        return playground.add(QueueManagerName{member.name}, loopback(member.port))
            .map([](pid_t /*process*/) {});
    });
    at_each(configure);
    at_each(await_signs);
    return done;
}

Result<void> demonstrate(const Ports& ports) {
    const StandardOutput output;
    note_interruptions();
    const auto playground = Playground::make("demo");
    if (!playground) {
        return failure_of(playground);
    }
    const std::vector<Member> members = plan_members(ports.numbers);
    const std::string steps = suggest_steps(
        (*playground)->root(), std::filesystem::read_symlink("/proc/self/exe").parent_path());
    const auto shown = output.write(describe_members(members))
                           .and_then([&] { return form_cluster(**playground, members); })
                           .and_then([&] { return output.write(was_interrupted() ? "" : steps); });
    if (shown) {
        await_input(-1);  // There is none, so only an interruption ends this.
    }
    return was_interrupted() ? Result<void>{} : shown;
}

}  // namespace
}  // namespace demo

namespace {

class ClusterDemo final : public Subcommand {
public:
    Usage usage() override {
        constexpr std::int64_t highest = UINT16_MAX + 1 - std::int64_t{demo::member_count};
        return {
            .name = "cluster",
            .summary = "Run a cluster of four queue managers to play with: quoin cluster demo",
            .options{
                {"ACTION", &action_, "demo", {}, Presence::required},
                {"--port", Number{&first_port_, 1, highest},
                 "Use this port and the next three, and not any that are free", "N"},
            },
            .details =
                R"(It prints the MQSC that makes the cluster, and what to try in another terminal.
The members listen on 127.0.0.1, and live in a new folder under $TMPDIR, apart from your own
queue managers. Ctrl-C or SIGTERM ends them, and deletes that folder with all that is in it.

Exit codes: 0 it was asked to end, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        if (action_ != "demo") {
            return complain("cluster", {"the only action is demo. MQSC manages a real cluster"},
                            exit_misused);
        }
        const auto done = demo::reserve_ports(first_port_).and_then(demo::demonstrate);
        return done ? 0 : complain("cluster", done.error());
    }

private:
    std::string action_;
    std::optional<std::int64_t> first_port_;
};

}  // namespace

std::unique_ptr<Subcommand> make_cluster() {
    return std::make_unique<ClusterDemo>();
}

}  // namespace quoin::cli
