#include "installation/locations.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>

#include "base/invariant.hpp"

namespace quoin::installation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folders = "qmgrs";
constexpr std::string_view default_file = "default";

/// A privileged program must not let its caller choose which queue manager it trusts.
fs::path from_environment(const char* variable) {
    const char* value = secure_getenv(variable);
    return value == nullptr ? "" : value;
}

fs::path home_folder() {
    if (fs::path home = from_environment("HOME"); !home.empty()) {
        return home;
    }
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found);
    return found == nullptr ? "" : found->pw_dir;
}

std::optional<QueueManagerName> name_from(std::string_view text) {
    return is_valid_name(text) ? QueueManagerName::if_fits(text) : std::nullopt;
}

std::optional<QueueManagerName> name_of_folder(std::string text) {
    if (text.find('.') != std::string::npos) {
        return std::nullopt;
    }
    std::ranges::replace(text, '&', '/');
    std::ranges::replace(text, '!', '.');
    return name_from(text);
}

tl::unexpected<Error> cannot(std::string_view action, const fs::path& path, std::error_code error) {
    return fail("cannot " + std::string{action} + " " + path.string() + ": " + error.message());
}

}  // namespace

Result<fs::path> data_root() {
    fs::path root = from_environment("QUOIN_DATA");
    if (root.empty()) {
        // The XDG specification says to ignore a relative path.
        if (const fs::path shared = from_environment("XDG_DATA_HOME"); shared.is_absolute()) {
            root = shared / "quoin";
        } else if (const fs::path home = home_folder(); !home.empty()) {
            root = home / ".local/share/quoin";
        } else {
            return fail("this user has no home folder: set QUOIN_DATA to a folder for the data");
        }
    }
    std::error_code error;
    fs::path absolute = fs::absolute(root, error);
    if (error) {
        return cannot("locate", root, error);
    }
    return absolute;
}

fs::path folder_of(const fs::path& root, const QueueManagerName& name) {
    invariant(is_valid_name(name.view()), "only a valid name has a folder");
    std::string text{name.view()};
    std::ranges::replace(text, '/', '&');
    std::ranges::replace(text, '.', '!');
    return root / folders / text;
}

Result<fs::path> create_folder(const fs::path& root, const QueueManagerName& name) {
    fs::path folder = folder_of(root, name);
    std::error_code error;
    fs::create_directories(folder.parent_path(), error);
    if (error) {
        return cannot("create", folder.parent_path(), error);
    }
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        return cannot("create", folder, {errno, std::generic_category()});
    }
    return folder;
}

std::vector<QueueManagerName> queue_managers(const fs::path& root) {
    std::vector<QueueManagerName> names;
    std::error_code error;
    for (fs::directory_iterator entry{root / folders, error}, end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (const auto name = name_of_folder(entry->path().filename());
            name && entry->is_directory(ignored)) {
            names.push_back(*name);
        }
    }
    std::ranges::sort(names);
    return names;
}

std::optional<QueueManagerName> chosen_default(const fs::path& root) {
    std::string text;
    std::ifstream{root / default_file} >> text;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) {
        text.erase(0, byte_order_mark.size());
    }
    return name_from(text);
}

std::optional<QueueManagerName> default_queue_manager(const fs::path& root) {
    const std::vector<QueueManagerName> names = queue_managers(root);
    if (const auto chosen = chosen_default(root);
        chosen && std::ranges::binary_search(names, *chosen)) {
        return chosen;
    }
    return names.size() == 1 ? std::optional{names.front()} : std::nullopt;
}

Result<void> choose_default(const fs::path& root, const std::optional<QueueManagerName>& name) {
    const fs::path path = root / default_file;
    std::error_code error;
    if (name) {
        // Renaming means that a reader never sees half a name.
        const fs::path draft = path.string() + "." + std::to_string(getpid());
        if (!(std::ofstream{draft} << name->view() << '\n' << std::flush)) {
            return cannot("write", draft, {errno, std::generic_category()});
        }
        fs::rename(draft, path, error);
    } else {
        fs::remove(path, error);
    }
    if (error) {
        return cannot("change", path, error);
    }
    return {};
}

}  // namespace quoin::installation
