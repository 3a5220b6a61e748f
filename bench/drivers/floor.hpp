// What the floor server and its clients send each other. Every verb gets one frame in answer.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace quoin::bench {

enum class Verb : std::uint32_t { put, persistent_put, get, commit, answer };

struct Header {
    Verb verb = Verb::answer;
    std::uint32_t list = 0;
    std::uint32_t reply_list = 0;
    std::uint32_t body_size = 0;

    std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
    std::size_t frame_size() const { return sizeof *this + body_size; }
};

/// The header of the first frame, once all of that frame has come.
inline std::optional<Header> whole_frame(std::string_view bytes) {
    Header header;
    if (bytes.size() < sizeof header) {
        return std::nullopt;
    }
    std::memcpy(&header, bytes.data(), sizeof header);
    return bytes.size() < header.frame_size() ? std::nullopt : std::optional{header};
}

}  // namespace quoin::bench
