#include "installation/machine.hpp"

#include <unistd.h>

#include <array>
#include <climits>

namespace quoin::installation {

std::string host_name() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::filesystem::path prefix() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

}  // namespace quoin::installation
