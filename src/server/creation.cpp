#include "server/creation.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>

#include <fmt/core.h>

#include "admin/mqsc.hpp"
#include "engine/queue_manager.hpp"
#include "installation/locations.hpp"
#include "server/files.hpp"
#include "server/folder_lock.hpp"
#include "server/instance.hpp"
#include "server/scripts.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;

/// The sole use of `.unfinished`, beside the queue managers' folders, where one is built up or
/// taken down. No queue manager's folder has a dot in its name.
class Workshop {
public:
    static Result<Workshop> enter(const fs::path& parent) {
        Workshop workshop{parent};
        if (!workshop.lock_.valid() || flock(workshop.lock_.get(), LOCK_EX) != 0) {
            return net::cannot("lock", parent.native());
        }
        return workshop.clear().map([&] { return std::move(workshop); });
    }

    [[nodiscard]] const fs::path& folder() const { return folder_; }

    Result<void> clear() const {
        std::error_code error;
        fs::remove_all(folder_, error);
        return error ? net::cannot("remove", folder_.native(), error.value()) : Result<void>{};
    }

private:
    explicit Workshop(const fs::path& parent)
        : folder_(parent / ".unfinished"),
          lock_(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

    fs::path folder_;
    net::Descriptor lock_;
};

/// Keeps the first fatal error and stops the loop, so that the caller can clear up.
class FirstFailure final : public Diagnostics {
public:
    explicit FirstFailure(net::EventLoop& loop) : loop_(loop) {}

    void information(std::string_view /*text*/) override {}
    void warning(std::string_view /*text*/) override {}
    void error(std::string_view /*text*/) override {}

    void fatal(std::string_view text) override {
        if (result_) {
            result_ = fail(std::string{text});
        }
        loop_.stop();
    }

    [[nodiscard]] const Result<void>& result() const { return result_; }

private:
    net::EventLoop& loop_;
    Result<void> result_;
};

Result<std::size_t> make_store(const fs::path& folder, const QueueManagerName& name,
                               std::span<const std::string> commands) {
    const auto created = net::EventLoop::create();
    if (!created) {
        return failure_of(created);
    }
    net::EventLoop& loop = **created;
    FirstFailure failure{loop};
    Instance instance{loop, failure};
    if (const auto opened = instance.open(folder, name); !opened) {
        return failure_of(opened);
    }
    engine::QueueManager& queue_manager = instance.queue_manager();
    for (const std::string& command : commands) {
        admin::run_command({queue_manager}, command, [&](const admin::Response& response) {
            if (response.outcome != wire::CommandOutcome::succeeded) {
                failure.fatal(in_one_line(response.text));
            }
        });
    }
    queue_manager.when_durable([&] { loop.stop(); });
    loop.run();
    return failure.result().map([&] {
        return queue_manager.describe_all(objects::Family::queue, "").size() +
               queue_manager.describe_all(objects::Family::channel, "").size() +
               queue_manager.describe_all(objects::Family::process, "").size();
    });
}

/// rename() replaces only an empty folder, so it never destroys a queue manager.
Result<void> move_folder(const fs::path& from, const fs::path& to) {
    if (rename(from.c_str(), to.c_str()) != 0) {
        const int error = errno;
        return net::cannot("rename", from.native() + " to " + to.native(), error);
    }
    return sync_folder(to.parent_path());
}

}  // namespace

Result<void> assemble_queue_manager(const fs::path& root, const QueueManagerName& name,
                                    absl::FunctionRef<Result<void>(const fs::path&)> fill) {
    umask(S_IRWXG | S_IRWXO);
    const fs::path folder = installation::folder_of(root, name);
    if (std::error_code error; fs::create_directories(folder.parent_path(), error), error) {
        return net::cannot("create", folder.parent_path().native(), error.value());
    }
    const auto workshop = Workshop::enter(folder.parent_path());
    if (!workshop) {
        return failure_of(workshop);
    }
    if (may_exist(folder)) {
        return fail(fmt::format(
            "queue manager {} exists already, in {}: move it away, or choose another data folder",
            name.view(), folder.native()));
    }
    const fs::path& draft = workshop->folder();
    if (mkdir(draft.c_str(), S_IRWXU) != 0) {
        return net::cannot("create", draft.native());
    }
    sync_path_to(draft);
    auto made = fill(draft).and_then([&] { return move_folder(draft, folder); });
    if (!made) {
        static_cast<void>(workshop->clear());
    }
    return made;
}

Result<std::size_t> create_queue_manager(const fs::path& root, const QueueManagerName& name,
                                         const Settings& settings,
                                         std::span<const std::string> commands) {
    std::size_t objects = 0;
    const auto fill = [&](const fs::path& draft) {
        return make_store(draft, name, commands).and_then([&](std::size_t count) {
            objects = count;
            return write_settings(draft, settings);
        });
    };
    return assemble_queue_manager(root, name, fill).map([&] { return objects; });
}

Result<void> delete_queue_manager(const fs::path& root, const QueueManagerName& name) {
    const fs::path folder = installation::folder_of(root, name);
    const auto workshop = Workshop::enter(folder.parent_path());
    if (!workshop) {
        return failure_of(workshop);
    }
    const auto lock = FolderLock::acquire(folder);
    if (!lock) {
        return failure_of(lock);
    }
    return move_folder(folder, workshop->folder())
        .and_then([&] {
            return installation::chosen_default(root) == name
                       ? installation::choose_default(root, std::nullopt)
                       : Result<void>{};
        })
        .and_then([&] { return workshop->clear(); });
}

}  // namespace quoin::server
