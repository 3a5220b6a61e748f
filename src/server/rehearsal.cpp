#include "server/rehearsal.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "installation/locations.hpp"
#include "net/descriptor.hpp"
#include "server/background.hpp"

namespace quoin::server {

namespace fs = std::filesystem;

Result<std::unique_ptr<Rehearsal>> Rehearsal::start(const QueueManagerName& name,
                                                    std::vector<Script> scripts) {
    std::error_code error;
    std::string folder = fs::absolute(fs::temp_directory_path(error) / "quoin-XXXXXX", error);
    if (mkdtemp(folder.data()) == nullptr) {
        return net::cannot("create", folder);
    }
    std::unique_ptr<Rehearsal> rehearsal{new Rehearsal{folder}};
    return installation::create_folder(folder, name)
        .and_then([&](const fs::path& /*own_folder*/) {
            return start_as_child(
                {.root = folder, .name = name, .scripts = std::move(scripts), .is_isolated = true});
        })
        .map([&](pid_t process) {
            rehearsal->process_ = process;
            return std::move(rehearsal);
        });
}

Rehearsal::~Rehearsal() {
    if (process_ != 0) {
        kill(process_, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
    }
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

}  // namespace quoin::server
