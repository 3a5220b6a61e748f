#include "client/configuration/text.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/text_decoder.hpp"

namespace quoin::client {
namespace {

tl::unexpected<Error> unreadable(std::error_code error) {
    return fail("it cannot be read: " + error.message());
}

}  // namespace

bool is_same_word(std::string_view left, std::string_view right) {
    return std::ranges::equal(
        left, right, [](char one, char other) { return upper_case(one) == upper_case(other); });
}

std::optional<std::uint32_t> whole_number(std::string_view text, std::uint32_t most) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    const bool is_valid = error == std::errc{} && end == text.end() && number <= most;
    return is_valid ? std::optional{number} : std::nullopt;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string shown{text.substr(0, longest)};
    std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, '?');
    return "'" + shown + (text.size() > longest ? "...'" : "'");
}

tl::unexpected<Error> fail_at(std::size_t line, const std::string& cause) {
    return fail("line " + std::to_string(line) + ": " + cause);
}

std::string decoded(std::string_view bytes) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    TextDecoder decoder;
    std::string text = decoder.decode(bytes);
    text += decoder.finish();
    if (text.starts_with(mark)) {
        text.erase(0, mark.size());
    }
    return text;
}

Result<std::string> read_configuration_file(const std::filesystem::path& path) {
    // Only a regular file has a size, so this also refuses a pipe, which could block for ever.
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        return error == std::errc::not_supported ? fail("it is not a regular file")
                                                 : unreadable(error);
    }
    if (size > longest_configuration_file) {
        return fail("it is over the limit of 4 MiB");
    }
    // The modes are: not inherited by exec, and not a point of cancellation.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rec"),
                                                               std::fclose};
    std::string bytes(size, '\0');
    if (file) {
        bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0) {
        return unreadable({errno, std::generic_category()});
    }
    return bytes;
}

}  // namespace quoin::client
