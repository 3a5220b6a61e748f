#include "cli/control.hpp"

#include <cstdio>

#include "installation/locations.hpp"
#include "server/files.hpp"

namespace quoin::cli {

ControlResult<Place> place_of(const std::optional<std::string>& name) {
    const auto root = installation::data_root();
    if (!root) {
        return fail_with(ExitCode::unexpected_error, root.error().message);
    }
    const auto chosen =
        name ? QueueManagerName::if_fits(*name) : installation::default_queue_manager(*root);
    if (!name && !chosen) {
        return fail_with(ExitCode::does_not_exist,
                         "AMQ8118E: Quoin queue manager does not exist.\n"
                         "There is no default queue manager: give a name.");
    }
    if (name && (!chosen || !is_valid_name(*name))) {
        return fail_with(ExitCode::name_error,
                         "AMQ7048E: The queue manager name is either not valid or not known.\n"
                         "A name is 1 to 48 of the characters A-Z a-z 0-9 . / _ %");
    }
    return Place{*root, *chosen, installation::folder_of(*root, *chosen)};
}

ControlResult<Existing> find_existing(const std::optional<std::string>& name) {
    const auto place = place_of(name);
    if (!place) {
        return failure_of(place);
    }
    if (!server::may_exist(place->folder)) {
        return fail_with(ExitCode::does_not_exist,
                         fmt::format("AMQ8118E: Quoin queue manager does not exist.\n"
                                     "There is no folder '{}'. dspmq lists the queue managers.",
                                     place->folder.native()));
    }
    const auto status = server::status_of(place->folder);
    if (!status) {
        return fail_with(ExitCode::unexpected_error, status.error().message);
    }
    return Existing{*place, *status};
}

tl::unexpected<ControlFailure> still_running(const server::Holder& holder) {
    return fail_with(ExitCode::running,
                     fmt::format("Quoin queue manager running.\nIt is {}. endmqm ends it.",
                                 server::text_of(holder)));
}

int ControlCommand::run() {
    const auto done = act();
    if (done) {
        return 0;
    }
    if (!quiet_) {
        fmt::print(stderr, "{}\n", done.error().message);
    }
    return static_cast<int>(done.error().code);
}

void ControlCommand::say_line(std::string_view line) const {
    if (!quiet_) {
        fmt::print("{}\n", line);
        static_cast<void>(std::fflush(stdout));  // A wait, or a fork, may follow.
    }
}

}  // namespace quoin::cli
