// A file or standard input, read as its bytes arrive. Main thread only.
#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::cli {

class Input {
public:
    /// The path `-` means standard input.
    static Result<Input> open(const std::string& path);

    /// Whatever is there, waiting for a byte at least. Empty at the end. Valid until the next call.
    Result<std::string_view> read_some();

    /// The rest. More than `limit` bytes are an error.
    Result<std::string> read_all(std::size_t limit);

private:
    using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

    Input(std::string name, File file) : name_(std::move(name)), file_(std::move(file)) {}

    std::string name_;
    File file_;
    std::string buffer_;
};

/// The next line of standard input, leaving what follows unread. A terminal prompts and hides it.
Result<std::string> read_password();

}  // namespace quoin::cli
