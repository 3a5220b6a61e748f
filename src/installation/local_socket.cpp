#include "installation/local_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace quoin::installation {
namespace {

namespace fs = std::filesystem;

/// The socket's address. A path too long for one goes through a descriptor of the folder.
class Address {
public:
    explicit Address(const fs::path& folder) {
        std::string path = socket_path(folder);
        if (path.size() >= sizeof address_.sun_path) {
            folder_ = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
            valid_ = folder_ >= 0;
            path = socket_path("/proc/self/fd/" + std::to_string(folder_));
        }
        path.copy(address_.sun_path, sizeof address_.sun_path - 1);
    }

    ~Address() {
        if (folder_ >= 0) {
            close(folder_);
        }
    }

    Address(const Address&) = delete;
    Address& operator=(const Address&) = delete;

    /// If not, errno says why.
    [[nodiscard]] bool valid() const { return valid_; }
    [[nodiscard]] const char* path() const { return address_.sun_path; }
    [[nodiscard]] const sockaddr* get() const {
        return reinterpret_cast<const sockaddr*>(&address_);
    }

private:
    sockaddr_un address_{.sun_family = AF_UNIX};
    int folder_ = -1;
    bool valid_ = true;
};

/// A new socket, if `prepare` succeeds on it.
tl::expected<int, std::error_code> make_socket(const fs::path& folder, auto prepare) {
    const Address address{folder};
    const int descriptor = address.valid() ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    if (descriptor >= 0 && prepare(descriptor, address)) {
        return descriptor;
    }
    const std::error_code error{errno, std::generic_category()};
    if (descriptor >= 0) {
        close(descriptor);
    }
    return tl::unexpected{error};
}

}  // namespace

fs::path socket_path(const fs::path& folder) {
    return folder / "socket";
}

tl::expected<int, std::error_code> listen_locally(const fs::path& folder) {
    return make_socket(folder, [](int descriptor, const Address& address) {
        unlink(address.path());
        return bind(descriptor, address.get(), sizeof(sockaddr_un)) == 0 &&
               chmod(address.path(), DEFFILEMODE) == 0 && listen(descriptor, SOMAXCONN) == 0;
    });
}

tl::expected<int, std::error_code> connect_locally(const fs::path& folder) {
    return make_socket(folder, [](int descriptor, const Address& address) {
        return TEMP_FAILURE_RETRY(connect(descriptor, address.get(), sizeof(sockaddr_un))) == 0;
    });
}

}  // namespace quoin::installation
