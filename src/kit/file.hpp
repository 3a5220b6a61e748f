#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

namespace quoin::kit {

/// An open file. Failures throw std::system_error.
class File {
public:
    /// Takes what `open` or its like has just returned.
    explicit File(int descriptor) : descriptor_(descriptor) { check(descriptor >= 0); }
    ~File() { close(descriptor_); }

    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }

    void write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
            check(written >= 0 || errno == EINTR);
            bytes.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
        }
    }

    /// A pipe or a terminal has nothing to make durable.
    void sync() const { check(fdatasync(descriptor_) == 0 || errno == EINVAL); }

    void rewind() const { check(lseek(descriptor_, 0, SEEK_SET) == 0); }

private:
    static void check(bool has_worked) {
        if (!has_worked) {
            throw std::system_error{errno, std::generic_category()};
        }
    }

    int descriptor_;
};

}  // namespace quoin::kit
