#include "wire/compression/run_length.hpp"

#include <algorithm>

namespace quoin::wire {
namespace {

constexpr std::size_t run_size = 3;
constexpr std::size_t longest_run = 255;

/// How many times the first byte comes in a row, as far as a count can say.
std::size_t run_at_start_of(ByteView input) {
    const std::size_t most = std::min(input.size(), longest_run);
    std::size_t count = 1;
    while (count < most && input[count] == input.front()) {
        ++count;
    }
    return count;
}

}  // namespace

std::optional<std::size_t> encode_runs(ByteView input, MutableByteView output) {
    std::size_t size = 0;
    while (!input.empty()) {
        const std::byte byte = input.front();
        const std::size_t count = byte == run_escape ? 1 : run_at_start_of(input);
        const bool is_run = count > run_size;
        if ((is_run ? run_size : byte == run_escape ? 2 : 1) > output.size() - size) {
            return std::nullopt;
        }
        if (is_run || byte == run_escape) {
            output[size++] = run_escape;
        }
        output[size++] = byte;
        if (is_run) {
            output[size++] = static_cast<std::byte>(count);
        }
        input = input.subspan(is_run ? count : 1);
    }
    return size;
}

std::optional<std::size_t> decode_runs(ByteView input, MutableByteView output) {
    std::size_t size = 0;
    while (!input.empty()) {
        const auto literals =
            static_cast<std::size_t>(std::ranges::find(input, run_escape) - input.begin());
        if (literals > output.size() - size) {
            return std::nullopt;
        }
        copy_bytes(input.first(literals), output.subspan(size));
        size += literals;
        input = input.subspan(literals);
        if (input.empty()) {
            break;
        }
        const bool is_doubled = input.size() > 1 && input[1] == run_escape;
        if (!is_doubled && input.size() < run_size) {
            return std::nullopt;
        }
        const std::size_t count = is_doubled ? 1 : std::to_integer<std::size_t>(input[2]);
        if (count > output.size() - size) {
            return std::nullopt;
        }
        std::ranges::fill(output.subspan(size, count), input[1]);
        size += count;
        input = input.subspan(is_doubled ? 2 : run_size);
    }
    return size;
}

}  // namespace quoin::wire
