#include "backup/items.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "net/descriptor.hpp"
#include "server/files.hpp"
#include "server/instance.hpp"
#include "store/checksum.hpp"
#include "store/settings.hpp"

namespace quoin::backup {
namespace {

namespace fs = std::filesystem;

const fs::path store_name = server::store_path({});

bool is_left_out(const fs::path& path) {
    constexpr std::array<std::string_view, 4> of_one_run{"lock", "socket", "control", "errors"};
    // A file such as `users.new` is a draft, which may be renamed at any moment.
    return path == store_name || std::ranges::count(of_one_run, path.native()) > 0 ||
           (!path.has_parent_path() && path.extension() == ".new");
}

/// Adds what lies under `folder / below`, in order of name. Sockets, pipes and devices are no data.
Result<void> list_below(const fs::path& folder, const fs::path& below, std::vector<Item>& items) {
    std::error_code error;
    std::vector<fs::path> paths;
    for (fs::directory_iterator next{folder / below, error}, end; !error && next != end;
         next.increment(error)) {
        paths.push_back(below / next->path().filename());
    }
    std::erase_if(paths, is_left_out);
    std::sort(paths.begin(), paths.end());
    for (auto path = paths.begin(); !error && path != paths.end(); ++path) {
        const fs::file_status status = fs::symlink_status(folder / *path, error);
        if (fs::is_symlink(status)) {
            items.push_back({.kind = Item::Kind::link,
                             .path = *path,
                             .target = fs::read_symlink(folder / *path, error)});
        } else if (fs::is_regular_file(status)) {
            const bool runs = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
            items.push_back({.kind = runs ? Item::Kind::program : Item::Kind::file, .path = *path});
        } else if (fs::is_directory(status)) {
            items.push_back({.kind = Item::Kind::folder, .path = *path});
            if (auto listed = list_below(folder, *path, items); !listed) {
                return listed;
            }
        }
    }
    return error ? net::cannot("list", (folder / below).native(), error.value()) : Result<void>{};
}

/// Reads the item's file, hands each part of it to `take`, and notes its size and checksum.
template <typename Take>
Result<void> read_through(Item& item, const fs::path& folder, Take take) {
    const fs::path path = folder / item.path;
    const net::Descriptor file{open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
    Bytes buffer(64 * store::kibibyte);
    item.size = 0;
    item.checksum = 0;
    while (file.valid()) {
        const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
        if (size < 0) {
            break;
        }
        if (size == 0) {
            return {};
        }
        const ByteView part = ByteView{buffer}.first(static_cast<std::size_t>(size));
        item.size += part.size();
        item.checksum = store::checksum(part, item.checksum);
        if (auto taken = take(part); !taken) {
            return taken;
        }
    }
    return net::cannot("read", path.native());
}

Result<void> measure(Item& item, const fs::path& folder) {
    return read_through(item, folder, [](ByteView /*part*/) { return Result<void>{}; });
}

Result<void> copy_content(Item& item, const fs::path& from, const fs::path& to) {
    const fs::path path = to / item.path;
    const mode_t mode = item.kind == Item::Kind::program ? S_IRWXU : S_IRUSR | S_IWUSR;
    const net::Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
    if (!file.valid()) {
        return net::cannot("create", path.native());
    }
    const auto append = [&](ByteView part) -> Result<void> {
        while (!part.empty()) {
            const ssize_t size = TEMP_FAILURE_RETRY(write(file.get(), part.data(), part.size()));
            if (size < 0) {
                return net::cannot("write", path.native());
            }
            part = part.subspan(static_cast<std::size_t>(size));
        }
        return {};
    };
    return read_through(item, from, append).and_then([&] {
        return fsync(file.get()) == 0 ? Result<void>{} : net::cannot("sync", path.native());
    });
}

template <typename Items, typename Step>
Result<void> for_each_item(Items&& items, Step step) {
    for (auto& item : items) {
        if (Result<void> done = step(item); !done) {
            return done;
        }
    }
    return {};
}

Result<void> sync_folders(std::span<const Item> items, const fs::path& top) {
    const auto sync_if_folder = [&](const Item& item) {
        return item.kind == Item::Kind::folder ? server::sync_folder(top / item.path)
                                               : Result<void>{};
    };
    return for_each_item(items, sync_if_folder).and_then([&] { return server::sync_folder(top); });
}

}  // namespace

Result<std::vector<Item>> list_other_items(const fs::path& folder) {
    std::vector<Item> items;
    return list_below(folder, {}, items).map([&] { return std::move(items); });
}

Result<std::vector<Item>> measure_store(const fs::path& folder) {
    std::vector<Item> items{{.kind = Item::Kind::folder, .path = store_name}};
    const auto measure_if_file = [&](Item& item) {
        return item.has_content() ? measure(item, folder) : Result<void>{};
    };
    return list_below(folder, store_name, items)
        .and_then([&] { return for_each_item(items, measure_if_file); })
        .map([&] { return std::move(items); });
}

bool is_of_store(const Item& item) {
    return *fs::path{item.path}.begin() == store_name;
}

Result<void> check_items(std::span<const Item> items, const fs::path& folder) {
    return for_each_item(items, [&](const Item& listed) -> Result<void> {
        if (!listed.has_content()) {
            return {};
        }
        Item found = listed;
        return measure(found, folder).and_then([&]() -> Result<void> {
            const std::string path = folder / listed.path;
            if (found.size != listed.size) {
                return fail(fmt::format("{} has {} bytes, not {}", path, found.size, listed.size));
            }
            return found.checksum == listed.checksum ? Result<void>{}
                                                     : fail(path + " fails its checksum");
        });
    });
}

Result<void> copy_items(std::span<Item> items, const fs::path& from, const fs::path& to) {
    const auto copy = [&](Item& item) -> Result<void> {
        const fs::path path = to / item.path;
        if (item.kind == Item::Kind::folder && mkdir(path.c_str(), S_IRWXU) != 0) {
            return net::cannot("create", path.native());
        }
        return item.has_content() ? copy_content(item, from, to) : Result<void>{};
    };
    return for_each_item(items, copy).and_then([&] { return sync_folders(items, to); });
}

Result<void> make_links(std::span<const Item> items, const fs::path& to) {
    const auto make = [&](const Item& item) -> Result<void> {
        const fs::path path = to / item.path;
        if (item.kind == Item::Kind::link && symlink(item.target.c_str(), path.c_str()) != 0) {
            return net::cannot("create", path.native());
        }
        return {};
    };
    return for_each_item(items, make).and_then([&] { return sync_folders(items, to); });
}

Result<void> expect_outside(const fs::path& path, const fs::path& folder) {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    for (fs::path above = real; above.has_relative_path(); above = above.parent_path()) {
        if (fs::equivalent(above, folder, ignored) ||
            fs::equivalent(above, server::store_path(folder), ignored)) {
            return fail(fmt::format(
                "{} lies in the queue manager's own folder: choose another place", path.native()));
        }
    }
    return {};
}

}  // namespace quoin::backup
