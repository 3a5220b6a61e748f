// A file that a tool makes to hold messages. Main thread only.
#pragma once

#include <cstdint>
#include <string>

#include "cli/terminal/output.hpp"
#include "net/descriptor.hpp"

namespace quoin::cli {

class OutputFile {
public:
    enum class IfExists : bool { refuse, overwrite };

    /// Only its owner may read it, as only some may read a queue. Its name is on disk on return.
    static Result<OutputFile> create(const std::string& path, IfExists if_exists);

    [[nodiscard]] const Output& output() const { return output_; }

    /// Drops what follows the first `size` bytes, where that can be done. Write no more afterwards.
    void cut_back(std::int64_t size) const;

private:
    OutputFile(net::Descriptor descriptor, const std::string& path)
        : descriptor_(std::move(descriptor)), output_(descriptor_.get(), path) {}

    net::Descriptor descriptor_;
    Output output_;
};

/// Whether anything has this name, even a link that leads nowhere.
bool is_taken(const std::string& path);

/// Makes a folder for its owner alone, unless it is there. Its name is on disk on return.
Result<void> make_folder(const std::string& path);

}  // namespace quoin::cli
