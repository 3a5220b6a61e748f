#include "server/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include <fmt/core.h>

#include "net/descriptor.hpp"

namespace quoin::server {

namespace fs = std::filesystem;

Result<std::string> read_file(const fs::path& path) {
    const net::Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    std::string contents;
    std::array<char, 16 * 1024> buffer{};
    while (file.valid()) {
        const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
        if (size < 0) {
            break;
        }
        if (size == 0) {
            return contents;
        }
        contents.append(buffer.data(), static_cast<std::size_t>(size));
        if (contents.size() > max_file_mebibytes * 1024 * 1024) {
            return fail(fmt::format("cannot read {}: it is larger than {} MiB", path.native(),
                                    max_file_mebibytes));
        }
    }
    return net::cannot("read", path.native());
}

Result<std::string> read_file_if_present(const fs::path& path) {
    return may_exist(path) ? read_file(path) : std::string{};
}

Result<void> replace_file(const fs::path& path, std::string_view contents,
                          std::optional<uid_t> owner) {
    const std::string draft = path.native() + ".new";
    unlink(draft.c_str());  // One that was left behind may have another mode, or be a link.
    const net::Descriptor file{
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    constexpr auto same_group = static_cast<gid_t>(-1);
    bool written = file.valid() && (!owner || fchown(file.get(), *owner, same_group) == 0);
    while (written && !contents.empty()) {
        const ssize_t size = write(file.get(), contents.data(), contents.size());
        written = size > 0;
        contents.remove_prefix(written ? static_cast<std::size_t>(size) : 0);
    }
    if (!written || fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
        const int error = errno;
        unlink(draft.c_str());
        return net::cannot("write", path.native(), error);
    }
    return sync_folder(path.parent_path());
}

Result<void> sync_folder(const fs::path& folder) {
    const net::Descriptor names{open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (!names.valid() || fsync(names.get()) != 0) {
        return net::cannot("sync", folder.native());
    }
    return {};
}

void sync_path_to(const fs::path& folder) {
    // A folder that we may not write is one in which we made nothing.
    for (fs::path above = folder.parent_path();
         above.has_relative_path() && access(above.c_str(), W_OK) == 0 && sync_folder(above);
         above = above.parent_path()) {
    }
}

bool may_exist(const fs::path& path) {
    return access(path.c_str(), F_OK) == 0 || errno != ENOENT;
}

}  // namespace quoin::server
