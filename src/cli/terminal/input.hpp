// A file or standard input, read as its bytes arrive. Main thread only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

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

    /// Calls `use` with each line as it arrives, in UTF-8 and without its line end, until it
    /// returns false or fails. A line of more than `limit` bytes is an error.
    Result<void> for_each_line(std::size_t limit,
                               absl::FunctionRef<Result<bool>(const std::string& line)> use);

    /// In bytes, if this is a file.
    [[nodiscard]] std::optional<std::int64_t> size() const;

    [[nodiscard]] const std::string& name() const { return name_; }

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
