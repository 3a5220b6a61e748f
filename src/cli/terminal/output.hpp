// Standard output and standard error for the tools that print what others wrote. Main thread only.
#pragma once

#include <string>
#include <string_view>

#include "base/escaping.hpp"
#include "base/result.hpp"

namespace quoin::cli {

/// Unbuffered, so that a failure is known at once. Once one has been made, a closed pipe or a file
/// at its size limit is such a failure and does not end the process.
class Output {
public:
    /// Borrows the descriptor. The name is for errors.
    Output(int descriptor, std::string name);

    /// A terminal gets the bytes escaped, and anything else gets them as they are.
    Result<void> write(std::string_view bytes) const;

    /// Returns once all that was written has been read from the pipe, if this is one. Until then a
    /// reader that leaves, as `head` does, would take the rest with it.
    [[nodiscard]] Result<void> await_reader() const;

    /// Returns once all that was written is on disk, if this is a file.
    [[nodiscard]] Result<void> make_durable() const;

private:
    [[nodiscard]] tl::unexpected<Error> failure(int number) const;
    Result<void> write_all(std::string_view bytes) const;

    int descriptor_;
    std::string name_;
    bool is_terminal_;
    bool is_pipe_ = false;
    bool is_file_ = false;
};

class StandardOutput : public Output {
public:
    StandardOutput();
};

/// `2085 MQRC_UNKNOWN_OBJECT_NAME`, and then the explanation if there is one.
std::string describe(const Refusal& refusal);

inline constexpr int exit_failed = 1;
inline constexpr int exit_misused = 2;

/// Prints `quoin SUBCOMMAND: message` on standard error, and returns the exit code.
int complain(std::string_view subcommand, const Error& error, int exit_code = exit_failed);

}  // namespace quoin::cli
