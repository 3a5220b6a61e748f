// Taking, checking and restoring a backup.
#include <sys/stat.h>

#include <cstdio>
#include <utility>

#include <fmt/core.h>

#include "backup/inspection.hpp"
#include "backup/items.hpp"
#include "backup/operations.hpp"
#include "net/descriptor.hpp"
#include "server/creation.hpp"
#include "server/files.hpp"
#include "server/instance.hpp"
#include "store/offline/live_copy.hpp"

namespace quoin::backup {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view index_name = "index";
constexpr std::string_view files_name = "files";

Summary summary_of(const Index& index, Tally tally) {
    Summary summary{.name = index.name, .taken_at = index.taken_at, .tally = std::move(tally)};
    for (const Item& item : index.items) {
        if (item.kind == Item::Kind::link) {
            summary.links.push_back(item.path);
        }
    }
    return summary;
}

/// The files' modes say the same, unless someone has opened them up.
Result<void> expect_administrator(const fs::path& folder) {
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0) {
        return net::cannot("read", folder.native());
    }
    if (geteuid() != 0 && geteuid() != status.st_uid) {
        return fail(fmt::format("only root and the owner of {} may back it up", folder.native()));
    }
    return {};
}

Result<void> make_folder(const fs::path& path) {
    return mkdir(path.c_str(), S_IRWXU) == 0 ? Result<void>{}
                                             : net::cannot("create", path.native());
}

Result<void> copy_store(const fs::path& folder, const fs::path& files) {
    const std::string source = server::store_path(folder);
    const auto pins = store::Pins::on_every_segment(source);
    if (!pins) {
        return failure_of(pins);
    }
    const auto from = store::open_existing_posix_disk(source);
    if (!from) {
        return failure_of(from);
    }
    return store::open_posix_disk(server::store_path(files))
        .and_then([&](const std::unique_ptr<store::Disk>& to) {
            return store::copy_live_store(**from, **pins, *to);
        });
}

Result<Summary> fill_draft(const fs::path& draft, const fs::path& folder,
                           const QueueManagerName& name) {
    const fs::path files = draft / files_name;
    Index index{.name = name, .taken_at = time_of_day()};
    const auto add = [&](const std::vector<Item>& items) {
        index.items.insert(index.items.end(), items.begin(), items.end());
    };
    return make_folder(files)
        .and_then([&] { return copy_store(folder, files); })
        .and_then([&] { return list_other_items(folder); })
        .and_then([&](std::vector<Item> others) {
            return copy_items(others, folder, files)
                .and_then([&] { return check_items(others, files); })
                .map([&] { add(others); });
        })
        .and_then([&] { return measure_store(files).map(add); })
        .and_then([&] { return expect_sound(files, name); })
        .and_then([&](const Inspection& inspection) {
            return server::replace_file(draft / index_name, text_of(encode_index(index))).map([&] {
                return summary_of(index, inspection.verdict.tally);
            });
        });
}

/// rename() replaces only an empty folder, so it never destroys a backup.
Result<void> publish(const fs::path& draft, const fs::path& destination) {
    if (rename(draft.c_str(), destination.c_str()) != 0) {
        return net::cannot("make", destination.native());
    }
    return server::sync_folder(destination.parent_path());
}

Result<Index> read_index(const fs::path& backup) {
    const fs::path path = backup / index_name;
    if (!server::may_exist(backup)) {
        return fail(backup.native() + " does not exist");
    }
    if (!server::may_exist(path)) {
        return fail(fmt::format("{} has no {}: it is not a backup, or it was cut short",
                                backup.native(), index_name));
    }
    return server::read_file(path).and_then([&](const std::string& stored) {
        return decode_index(bytes_of(stored)).map_error([&](const Error& error) {
            return Error{fmt::format("cannot use {}: {}", path.native(), error.message)};
        });
    });
}

Result<Inspection> check_contents(const fs::path& backup, const Index& index) {
    const fs::path files = backup / files_name;
    return check_items(index.items, files)
        .and_then([&] { return expect_sound(files, index.name); })
        .map_error([](const Error& error) {
            return Error{"the backup cannot be used: " + error.message};
        });
}

Result<Tally> unpack(const fs::path& backup, const Index& index, const fs::path& draft) {
    return check_contents(backup, index).and_then([&](Inspection inspection) {
        Tally tally = inspection.verdict.tally;
        std::vector<Item> listed = index.items;
        std::erase_if(listed, is_of_store);
        std::vector<Item> copied = listed;
        return furnish(draft, index.name, std::move(inspection), backup / files_name, copied)
            .and_then([&] { return check_items(listed, draft); })
            .map([&] { return std::move(tally); });
    });
}

}  // namespace

Result<Summary> take_backup(const fs::path& folder, const QueueManagerName& name,
                            const fs::path& destination) {
    umask(S_IRWXG | S_IRWXO);
    std::error_code ignored;
    fs::path target = fs::absolute(destination, ignored);
    if (!target.has_filename()) {
        target = target.parent_path();
    }
    const fs::path draft = target.native() + ".unfinished";
    if (destination.empty() || fs::exists(fs::symlink_status(target, ignored))) {
        return fail(
            fmt::format("'{}' exists already: name a folder that does not", destination.native()));
    }
    if (fs::exists(draft, ignored)) {
        return fail(draft.native() +
                    " is a backup that is being taken, or that was cut short and can be removed");
    }
    return expect_administrator(folder)
        .and_then([&] { return expect_outside(target, folder); })
        .and_then([&] { return make_folder(draft); })
        .and_then([&] {
            auto summary = fill_draft(draft, folder, name).and_then([&](Summary made) {
                return publish(draft, target).map([&] { return std::move(made); });
            });
            if (!summary) {
                fs::remove_all(draft, ignored);
            }
            return summary;
        });
}

Result<Summary> check_backup(const fs::path& backup) {
    return read_index(backup).and_then([&](const Index& index) {
        return check_contents(backup, index).map([&](const Inspection& inspection) {
            return summary_of(index, inspection.verdict.tally);
        });
    });
}

Result<Summary> restore_backup(const fs::path& backup, const fs::path& root) {
    return read_index(backup).and_then([&](const Index& index) {
        Summary summary;
        const auto fill = [&](const fs::path& draft) {
            return unpack(backup, index, draft).map([&](Tally tally) {
                summary = summary_of(index, std::move(tally));
            });
        };
        return server::assemble_queue_manager(root, index.name, fill).map([&] {
            return std::move(summary);
        });
    });
}

}  // namespace quoin::backup
