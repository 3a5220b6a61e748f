#include "wire/compression/agreement.hpp"

#include <algorithm>
#include <array>

#include <cmqxc.h>

namespace quoin::wire {
namespace {

using Methods = std::span<const std::uint8_t>;

// In the order in which ANY offers them: the best saving for the time spent comes first.
constexpr std::array<std::uint8_t, 2> header_methods{MQCOMPRESS_SYSTEM, MQCOMPRESS_NONE};
constexpr std::array<std::uint8_t, 6> data_methods{MQCOMPRESS_LZ4FAST, MQCOMPRESS_ZLIBFAST,
                                                   MQCOMPRESS_LZ4HIGH, MQCOMPRESS_ZLIBHIGH,
                                                   MQCOMPRESS_RLE,     MQCOMPRESS_NONE};

/// Those that IBM's client has shown us, for headers and for data.
constexpr std::array<std::uint8_t, 4> seen_methods{MQCOMPRESS_SYSTEM, MQCOMPRESS_RLE,
                                                   MQCOMPRESS_ZLIBFAST, MQCOMPRESS_ZLIBHIGH};

bool has(Methods methods, std::uint8_t method) {
    return std::ranges::find(methods, method) != methods.end();
}

/// `list` starts as NONE alone, and has room for all that are known.
void fill(std::span<std::uint8_t> list, std::span<const std::int32_t> values, Methods known) {
    std::size_t size = 0;
    for (const std::int32_t value : values) {
        for (const std::uint8_t method : known) {
            if ((value == method || value == MQCOMPRESS_ANY) && !has(list.first(size), method)) {
                list[size++] = method;
            }
        }
    }
}

bool understands(const InitialData& peer, std::uint8_t method) {
    const bool is_client_channel = (peer.capabilities & capability::mqi_calls) != 0;
    return method == MQCOMPRESS_NONE || is_quoin(peer.product) ||
           (is_client_channel && has(seen_methods, method));
}

std::uint8_t first_shared(Methods offered, Methods allowed, const InitialData& peer) {
    for (const std::uint8_t method : offered) {
        if (method != CompressionLists::unused && has(allowed, method) &&
            understands(peer, method)) {
            return method;
        }
    }
    return MQCOMPRESS_NONE;
}

}  // namespace

CompressionLists compression_lists(std::span<const std::int32_t> header,
                                   std::span<const std::int32_t> message) {
    CompressionLists lists;
    fill(lists.header, header, header_methods);
    fill(lists.message, message, data_methods);
    return lists;
}

CompressionLists compression_in(const InitialData& terms) {
    return {terms.header_compression, terms.message_compression};
}

void set_compression(InitialData& terms, const CompressionLists& lists) {
    terms.header_compression = lists.header;
    terms.message_compression = lists.message;
}

CompressionLists choose_compression(const CompressionLists& offered,
                                    const CompressionLists& allowed, const InitialData& peer) {
    CompressionLists chosen;
    chosen.header.front() = first_shared(offered.header, allowed.header, peer);
    chosen.message.front() = first_shared(offered.message, allowed.message, peer);
    return chosen;
}

}  // namespace quoin::wire
