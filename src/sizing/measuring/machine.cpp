#include "sizing/measuring/machine.hpp"

#include <linux/magic.h>
#include <sched.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>

namespace quoin::sizing {
namespace {

/// From the first line like `name : value` or `NAME="value"`. Empty if there is none.
std::string system_fact(const char* path, std::string_view name) {
    std::ifstream file{path};
    for (std::string line; std::getline(file, line);) {
        const std::size_t start = line.find_first_not_of(" \t:=\"", name.size());
        if (line.starts_with(name) && start != std::string::npos) {
            return line.substr(start, line.find_last_not_of(" \"") + 1 - start);
        }
    }
    return {};
}

int usable_cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? CPU_COUNT(&allowed)
               : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

Machine this_machine() {
    utsname kernel{};
    uname(&kernel);
    // Most ARM processors give no name.
    const std::string processor = system_fact("/proc/cpuinfo", "model name");
    const std::string release = system_fact("/etc/os-release", "PRETTY_NAME");
    return {.processor = processor.empty() ? kernel.machine : processor,
            .cores = usable_cores(),
            .system = kernel.sysname,
            .release = release.empty() ? kernel.release : release};
}

std::string today() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    localtime_r(&now, &parts);
    std::array<char, sizeof "2000-01-01"> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F", &parts)};
}

bool is_in_memory(const std::filesystem::path& folder) {
    struct statfs facts{};
    return statfs(folder.c_str(), &facts) == 0 &&
           (facts.f_type == TMPFS_MAGIC || facts.f_type == RAMFS_MAGIC);
}

}  // namespace quoin::sizing
