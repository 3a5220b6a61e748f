#include "cli/terminal/output_file.hpp"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace quoin::cli {
namespace {

/// Without this, a power cut could take a synced file's name, and with it messages that were got.
Result<void> sync_folder_of(std::string path) {
    const char* name = ::dirname(path.data());
    const net::Descriptor folder{::open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    // A folder may allow writing and not reading, and some file systems sync no folder.
    if (folder.valid() && ::fsync(folder.get()) != 0 && errno != EINVAL) {
        return net::cannot("sync", name);
    }
    return {};
}

}  // namespace

Result<OutputFile> OutputFile::create(const std::string& path, IfExists if_exists) {
    const int flags = if_exists == IfExists::refuse ? O_EXCL : O_TRUNC;
    net::Descriptor file{
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, S_IRUSR | S_IWUSR)};
    if (!file.valid()) {
        return net::cannot("create", path);
    }
    return sync_folder_of(path).map([&] { return OutputFile{std::move(file), path}; });
}

void OutputFile::cut_back(std::int64_t size) const {
    [[maybe_unused]] const int result = ::ftruncate(descriptor_.get(), size);
}

bool is_taken(const std::string& path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0;
}

Result<void> make_folder(const std::string& path) {
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        return net::cannot("create", path);
    }
    return sync_folder_of(path);
}

}  // namespace quoin::cli
