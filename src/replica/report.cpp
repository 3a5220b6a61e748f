#include "replica/report.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::replica {

std::string_view word_for(Role role) {
    if (role == Role::active) {
        return "Active";
    }
    return role == Role::replica ? "Replica" : "Unknown";
}

const InstanceReport& Report::own() const {
    static const InstanceReport nobody;
    const auto found = std::ranges::find(instances, name, &InstanceReport::name);
    return found == instances.end() ? nobody : *found;
}

std::size_t Report::in_sync_count() const {
    return static_cast<std::size_t>(
        std::ranges::count(instances, true, &InstanceReport::is_in_sync));
}

std::string describe(const Report& report) {
    std::string text = fmt::format(
        "Replica        {}, in term {}{}\n"
        "Quorum         {} of {} in sync\n",
        report.name, report.term, report.remark.empty() ? "" : ": " + report.remark,
        report.in_sync_count(), report.instances.size());
    for (const InstanceReport& instance : report.instances) {
        std::string state = instance.is_in_sync ? "in sync" : "not in sync";
        if (!(report.has_leader ? instance.is_linked_to_leader : instance.is_linked)) {
            state = "not connected";
        }
        if (instance.backlog_bytes > 0) {
            state += fmt::format(", {} KB behind", instance.backlog_kibibytes());
        }
        text += fmt::format("  {:<12} {:<8} {}, {}\n", instance.name, word_for(instance.role),
                            instance.address, state);
    }
    return text;
}

}  // namespace quoin::replica
