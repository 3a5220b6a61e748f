// uses: wire
// For RLE, zlib and LZ4: no bytes expand past their room, and any bytes come back from compression.
#include <array>
#include <cstdint>

#include "base/invariant.hpp"
#include "wire/compression/data.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    using wire::DataMethod;
    constexpr std::array methods{DataMethod::run_length, DataMethod::zlib_fast,
                                 DataMethod::zlib_high, DataMethod::lz4_fast, DataMethod::lz4_high};
    if (size < 3) {
        return 0;
    }
    const DataMethod method = methods.at(data[0] % methods.size());
    const ByteView input = std::as_bytes(std::span{data, size}).subspan(2);

    Bytes room(std::size_t{data[1]} * data[1]);
    invariant(expand_data(method, input, room).value_or(0) <= room.size(), "it keeps to its room");

    Bytes packed((2 * input.size()) + 64);
    packed.resize(compress_data(method, input, packed).value());
    Bytes again(input.size());
    invariant(
        expand_data(method, packed, again) == input.size() && std::ranges::equal(again, input),
        "what was compressed expands to the same");
    return 0;
}
