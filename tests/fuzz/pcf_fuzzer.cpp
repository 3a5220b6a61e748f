// uses: message
// Whatever decodes, in the byte order that the first byte chooses, encodes to no more bytes and
// decodes again to the same.
#include <cstdint>

#include "base/invariant.hpp"
#include "message/pcf.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    namespace pcf = message::pcf;
    if (size == 0) {
        return 0;
    }
    const ByteView input = std::as_bytes(std::span{data, size}).subspan(1);
    const auto decoded = pcf::decode(input, data[0] % 2 == 0 ? MQENC_REVERSED : MQENC_NORMAL);
    if (!decoded) {
        invariant(!decoded.error().message.empty(), "a refusal names its cause");
        return 0;
    }
    const Bytes encoded = pcf::encode(*decoded);
    invariant(encoded.size() <= input.size(), "encoding adds nothing");
    invariant(pcf::decode(encoded).value() == *decoded, "encoding loses nothing");
    return 0;
}
