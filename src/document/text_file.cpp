#include "document/text_file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "document/characters.hpp"
#include "document/quantities.hpp"

namespace quoin::document {
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

tl::unexpected<Error> unreadable(const std::string& name, int error) {
    return fail(fmt::format("cannot read {}: {}", name, std::generic_category().message(error)));
}

Result<std::string> read_to_end(std::FILE* file, const std::string& name, std::size_t limit) {
    std::string bytes;
    std::array<char, 16 * 1024> block{};
    while (std::feof(file) == 0) {
        const std::size_t count = std::fread(block.data(), 1, block.size(), file);
        if (std::ferror(file) != 0) {
            return unreadable(name, errno);
        }
        if (count > limit - bytes.size()) {
            return fail(fmt::format("{} is longer than the limit of {}", name, size_text(limit)));
        }
        bytes.append(block.data(), count);
    }
    return bytes;
}

}  // namespace

Result<std::string> read_file(const std::string& path, std::size_t limit) {
    if (path == "-") {
        return read_to_end(stdin, "standard input", limit);
    }
    const std::unique_ptr<std::FILE, CloseFile> file{std::fopen(path.c_str(), "rbe")};
    if (!file) {
        return unreadable(path, errno);
    }
    return read_to_end(file.get(), path, limit);
}

Result<std::string> read_text_file(const std::string& path, std::size_t limit) {
    return read_file(path, limit).map(clean_text);
}

}  // namespace quoin::document
