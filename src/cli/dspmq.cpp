// `dspmq`: lists the queue managers and what each is doing.
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>

#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "installation/locations.hpp"
#include "installation/machine.hpp"
#include "server/files.hpp"
#include "server/group/control.hpp"
#include "server/instance.hpp"
#include "store/files.hpp"

namespace quoin::cli {
namespace {

namespace fs = std::filesystem;

constexpr int invalid_arguments = 36;

constexpr std::array<std::string_view, 6> choices{"all",     "status",       "default",
                                                  "standby", "installation", "nativeha"};

class Dspmq final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "dspmq",
            .summary = "List the queue managers and their status",
            .options{
                {"-m", &pattern_, "Only this queue manager; * stands for any characters", "NAME"},
                {"-a", &active_only_, "Only those that are running"},
                {"-s", &status_, "Show the status (default)"},
                {"-o", &fields_, "Show all, status, default, standby, installation or nativeha",
                 "WHAT"},
                {"-x", &instances_, "Show the host of each that is running, or a group's replicas"},
                {"-n", &upper_case_, "Show fixed values in upper case, for scripts"},
            },
            .details = "Exit codes: 0 done, 36 bad parameter, 71 failed, 72 no such queue manager.",
            .syntax = Syntax::ibm,
            .misuse_code = invalid_arguments,
        };
    }

    int run() override {
        for (std::string& field : fields_) {
            absl::AsciiStrToLower(&field);
            if (std::ranges::find(choices, field) == choices.end()) {
                fmt::print(stderr, "dspmq: -o cannot show '{}'. Try 'dspmq --help'.\n", field);
                return invalid_arguments;
            }
        }
        if (status_ || fields_.empty()) {
            fields_.emplace_back("status");
        }
        const auto root = installation::data_root();
        if (!root) {
            fmt::print(stderr, "dspmq: {}\n", root.error().message);
            return static_cast<int>(ExitCode::unexpected_error);
        }
        auto names = installation::queue_managers(*root);
        std::erase_if(names, [&](const QueueManagerName& name) {
            return pattern_ && fnmatch(pattern_->c_str(), std::string{name.view()}.c_str(), 0) != 0;
        });
        if (pattern_ && names.empty()) {
            fmt::print(stderr,
                       "AMQ7048E: The queue manager name is either not valid or not known.\n");
            return static_cast<int>(ExitCode::name_error);
        }
        const auto default_name = installation::default_queue_manager(*root);
        for (const QueueManagerName& name : names) {
            show(name, installation::folder_of(*root, name), name == default_name);
        }
        return 0;
    }

private:
    [[nodiscard]] bool wants(std::string_view field) const {
        return std::ranges::any_of(
            fields_, [&](const std::string& asked) { return asked == field || asked == "all"; });
    }

    [[nodiscard]] std::string fixed(std::string_view words) const {
        const std::string text{words};
        return upper_case_ ? absl::AsciiStrToUpper(text) : text;
    }

    [[nodiscard]] std::string yes_or_no(bool is_so) const { return fixed(is_so ? "yes" : "no"); }

    void show(const QueueManagerName& name, const fs::path& folder, bool is_default) const {
        const Result<server::Status> status = server::status_of(folder);
        const bool active = status && status->holder;
        if (active_only_ && !active) {
            return;
        }
        std::string line = fmt::format("{:<57}", fmt::format("QMNAME({})", name.view()));
        const auto add = [&](std::string_view field, std::string_view key, std::string_view value) {
            if (wants(field)) {
                line += fmt::format(" {}({})", key, value);
            }
        };
        add("status", "STATUS", fixed(status ? server::text_of(*status) : "Status not available"));
        add("default", "DEFAULT", yes_or_no(is_default));
        add("standby", "STANDBY", fixed(active ? "Not permitted" : "Not applicable"));
        add("installation", "INSTNAME", "Quoin");
        add("installation", "INSTPATH", installation::prefix().string());
        add("installation", "INSTVER", QUOIN_VERSION);
        const bool is_replica =
            server::may_exist(server::store_path(folder) / store::replica_file) ||
            (active && server::group::may_be_replica(folder));
        const Result<replica::Report> group =
            is_replica && active && (wants("nativeha") || instances_)
                ? server::group::ask_for_report(folder)
                : fail("it is not asked");
        add("nativeha", "ROLE",
            fixed(is_replica ? replica::word_for(group ? group->own().role : replica::Role::unknown)
                             : "Not configured"));
        if (group) {
            add("nativeha", "INSTANCE", group->name);
            add("nativeha", "INSYNC", yes_or_no(group->own().is_in_sync));
            add("nativeha", "QUORUM",
                fmt::format("{}/{}", group->in_sync_count(), group->instances.size()));
        }
        fmt::print("{}\n", line);
        if (instances_ && group) {
            show_instances(*group);
        } else if (instances_ && active && !is_replica) {
            fmt::print("    INSTANCE({}) MODE({})\n", installation::host_name(), fixed("Active"));
        }
    }

    void show_instances(const replica::Report& group) const {
        const auto now = std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now());
        for (const replica::InstanceReport& instance : group.instances) {
            const bool is_known = instance.role != replica::Role::unknown;
            fmt::print(
                " INSTANCE({}) ROLE({}) REPLADDR({}) CONNACTV({}) INSYNC({}) BACKLOG({}) "
                "CONNINST({}) "
                "ALTDATE({}) ALTTIME({})\n",
                instance.name, fixed(replica::word_for(instance.role)), instance.address,
                yes_or_no(instance.is_linked_to_leader), yes_or_no(instance.is_in_sync),
                is_known ? std::to_string(instance.backlog_kibibytes()) : fixed("Unknown"),
                yes_or_no(instance.is_linked), is_known ? attribute_date(now) : "",
                is_known ? attribute_time(now) : "");
        }
    }

    std::optional<std::string> pattern_;
    std::vector<std::string> fields_;
    bool active_only_ = false;
    bool status_ = false;
    bool instances_ = false;
    bool upper_case_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_dspmq() {
    return std::make_unique<Dspmq>();
}

}  // namespace quoin::cli
