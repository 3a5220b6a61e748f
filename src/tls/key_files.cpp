#include "tls/key_files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/letters.hpp"

namespace quoin::tls {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::size_t most_mebibytes = 4;
constexpr std::size_t most_files = 1000;
/// Enough for `pki/keys/LABEL/tls.key`, as containers lay keys out.
constexpr int most_levels = 3;

constexpr auto suffixes = std::to_array<std::string_view>(
    {".P12", ".PFX", ".PEM", ".CRT", ".CER", ".DER", ".KEY", ".CRL"});

std::string suffix_of(const fs::path& path) {
    return upper_case(path.extension().native());
}

bool is_readable_kind(const fs::path& path) {
    return std::ranges::count(suffixes, suffix_of(path)) > 0;
}

bool is_foreign_kind(const fs::path& path) {
    return suffix_of(path) == ".KDB" || suffix_of(path) == ".JKS";
}

tl::unexpected<Error> foreign(const fs::path& path) {
    const std::string& from = path.native();
    const std::string to = fs::path{path}.replace_extension(".p12").native();
    if (suffix_of(path) == ".KDB") {
        return fail(from + " is a CMS key database, a format that only IBM's software reads. " +
                    "Convert it: runmqakm -keydb -convert -db " + from +
                    " -stashed -new_format pkcs12 -target " + to + " -new_pw PASSWORD");
    }
    return fail(from + " is a Java key store, a format that only Java reads. Convert it: " +
                "keytool -importkeystore -srckeystore " + from + " -destkeystore " + to);
}

tl::unexpected<Error> unreadable(const fs::path& path, std::error_code error) {
    return fail("cannot read " + path.native() + ": " + error.message());
}

/// Hidden names are left out: Kubernetes keeps a second copy of each secret under one.
Result<Paths> files_below(const fs::path& folder, int levels) {
    Paths paths;
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}, end; !error && entry != end;
         entry.increment(error)) {
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (path.filename().native().starts_with('.')) {
            continue;
        }
        if (!entry->is_directory(ignored)) {
            paths.push_back(path);
        } else if (levels > 1) {
            const Result<Paths> deeper = files_below(path, levels - 1);
            if (!deeper) {
                return deeper;
            }
            paths.insert(paths.end(), deeper->begin(), deeper->end());
        }
    }
    if (error) {
        return unreadable(folder, error);
    }
    return paths;
}

Paths files_with_stem(const fs::path& stem) {
    Paths paths =
        files_below(stem.has_parent_path() ? stem.parent_path() : ".", 1).value_or(Paths{});
    std::erase_if(paths, [&](const fs::path& path) { return path.stem() != stem.filename(); });
    return paths;
}

Result<Paths> usable_among(Paths paths, const fs::path& repository) {
    std::ranges::sort(paths);
    const auto other = std::ranges::find_if(paths, is_foreign_kind);
    if (other != paths.end() && std::ranges::none_of(paths, [&](const fs::path& path) {
            // A key database has a companion that ends in .crl, and is no revocation list.
            return is_readable_kind(path) && suffix_of(path) != ".CRL";
        })) {
        return foreign(*other);
    }
    std::erase_if(paths, [](const fs::path& path) { return !is_readable_kind(path); });
    if (paths.empty()) {
        return fail("there is no key repository at " + repository.native() +
                    ": it must be a PEM or PKCS#12 file, such a file's name without its suffix " +
                    "(.p12, .pfx, .pem, .crt, .key), or a folder of them");
    }
    if (paths.size() > most_files) {
        return fail(repository.native() + " has more than " + std::to_string(most_files) +
                    " files of keys and certificates");
    }
    return paths;
}

Result<Paths> paths_of(const fs::path& repository) {
    std::error_code error;
    const fs::file_status status = fs::status(repository, error);
    if (fs::is_directory(status)) {
        return files_below(repository, most_levels).and_then([&](Paths paths) {
            return usable_among(std::move(paths), repository);
        });
    }
    if (fs::exists(status)) {
        return Paths{repository};
    }
    if (status.type() != fs::file_type::not_found) {
        return unreadable(repository, error);
    }
    return usable_among(files_with_stem(repository), repository);
}

Result<std::string> content_of(const fs::path& path) {
    std::error_code error;
    // This fails for a pipe or a device, which might never end.
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        return unreadable(path, error);
    }
    if (size > most_mebibytes << 20) {
        return fail(path.native() + " is larger than " + std::to_string(most_mebibytes) + " MiB");
    }
    const std::unique_ptr<FILE, int (*)(FILE*)> file{std::fopen(path.c_str(), "rbe"), std::fclose};
    std::string content(size, '\0');
    if (file) {
        content.resize(std::fread(content.data(), 1, content.size(), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) {
        return unreadable(path, {errno, std::generic_category()});
    }
    // Stores that are named .jks are often PKCS#12, so those are known by their first bytes.
    if (suffix_of(path) == ".KDB" || content.starts_with("\xFE\xED\xFE\xED")) {
        return foreign(path);
    }
    return content;
}

/// A key database's companion has the name that a real list would have, so its content decides.
bool is_part_of_key_database(const fs::path& path, std::string content) {
    constexpr char der_sequence = 0x30;
    std::erase(content, '\0');  // It may be UTF-16.
    std::error_code ignored;
    return suffix_of(path) == ".CRL" && !content.starts_with(der_sequence) &&
           content.find("-----BEGIN") == std::string::npos &&
           fs::exists(fs::path{path}.replace_extension(".kdb"), ignored);
}

}  // namespace

bool has_files(const fs::path& repository) {
    std::error_code error;
    return fs::status(repository, error).type() != fs::file_type::not_found ||
           !files_with_stem(repository).empty();
}

Result<std::vector<KeyFile>> read_key_files(const fs::path& repository) {
    const Result<Paths> paths = paths_of(repository);
    if (!paths) {
        return failure_of(paths);
    }
    std::vector<KeyFile> files;
    for (const fs::path& path : *paths) {
        Result<std::string> content = content_of(path);
        if (!content) {
            return failure_of(content);
        }
        if (path == repository || !is_part_of_key_database(path, *content)) {
            files.push_back({path, std::move(*content)});
        }
    }
    return files;
}

}  // namespace quoin::tls
