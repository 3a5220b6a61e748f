// `strmqm`: starts a queue manager in the background, and returns when it is ready.
#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "server/background.hpp"
#include "server/settings.hpp"

namespace quoin::cli {
namespace {

class Strmqm final : public ControlCommand {
public:
    Usage usage() override {
        return {
            .name = "strmqm",
            .summary = "Start a queue manager in the background",
            .options{
                {"-ic", &script_, "Apply this script or folder, in place of crtmqm's", "PATH"},
                {"-ns", &no_listener_, "Start no listener or service, and open no TCP port"},
                quiet_option(),
                {"NAME", &name_, "The queue manager; otherwise the default one"},
            },
            .details =
                "It logs to errors/quoin.log in its folder.\n"
                "Exit codes: 0 started, 5 it is running, 16 it does not exist, 39 bad parameter,\n"
                "71 it cannot start, 72 bad name.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_parameter),
        };
    }

private:
    ControlResult<void> act() override {
        const auto found = find_existing(name_);
        if (!found) {
            return failure_of(found);
        }
        if (found->status.holder) {
            return still_running(*found->status.holder);
        }
        const std::string_view name = found->name.view();
        say("Quoin queue manager '{}' starting.", name);
        if (const auto started = plan(*found).and_then(server::start_in_background); !started) {
            if (const auto now = server::status_of(found->folder); now && now->holder) {
                return still_running(*now->holder);
            }
            return fail_with(ExitCode::unexpected_error,
                             fmt::format("Quoin queue manager '{}' did not start: {}", name,
                                         started.error().message));
        }
        say("Quoin queue manager '{}' started using V{}.", name, QUOIN_VERSION);
        return {};
    }

    [[nodiscard]] Result<server::Launch> plan(const Place& place) const {
        auto settings = server::read_settings(place.folder);
        if (!settings) {
            return failure_of(settings);
        }
        server::Launch launch{.root = place.root,
                              .name = place.name,
                              .essential_listener = settings->listener,
                              .obeys_control = !no_listener_};
        if (settings->port && !no_listener_) {
            launch.address = net::Address::parse("localhost", *settings->port).value();
        }
        if (const std::uint16_t port = settings->http_port.value_or(0);
            port != 0 && !no_listener_) {
            launch.web = {
                net::Address::parse(settings->http_address.value_or("localhost"), port).value()};
        }
        launch.log_format = settings->log_format;
        launch.io_threads = settings->io_threads;
        if (script_) {
            settings->mqsc = *script_;
        }
        if (settings->mqsc) {
            auto scripts = server::load_scripts({{*settings->mqsc}});
            if (!scripts) {
                return failure_of(scripts);
            }
            launch.scripts = std::move(*scripts);
        }
        return launch;
    }

    std::optional<std::string> name_;
    std::optional<std::string> script_;
    bool no_listener_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_strmqm() {
    return std::make_unique<Strmqm>();
}

}  // namespace quoin::cli
