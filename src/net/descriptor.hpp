// A file descriptor with one owner.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/result.hpp"

namespace quoin::net {

class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    ~Descriptor() {
        if (valid()) {
            close(number_);
        }
    }

    [[nodiscard]] int get() const { return number_; }
    [[nodiscard]] bool valid() const { return number_ >= 0; }

private:
    int number_ = -1;
};

/// `cannot ACTION OBJECT: ` and the words for an error number.
inline tl::unexpected<Error> cannot(std::string_view action, std::string_view object,
                                    int error = errno) {
    return fail("cannot " + std::string{action} + " " + std::string{object} + ": " +
                std::generic_category().message(error));
}

}  // namespace quoin::net
