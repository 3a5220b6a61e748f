// uses: message
// A message that can be read from a transmission queue is the same once written and read again.
// The first byte chooses the encoding.
#include <cstdint>
#include <utility>

#include "base/codec.hpp"
#include "base/invariant.hpp"
#include "message/transmission.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    using namespace quoin::message;
    if (size == 0) {
        return 0;
    }
    const auto body = SharedBytes::copy_of(std::as_bytes(std::span{data, size}).subspan(1));
    const auto first = read_transmission(body, (data[0] & 1U) != 0 ? MQENC_NORMAL : MQENC_REVERSED);
    if (!first) {
        return 0;
    }
    Bytes written;
    encode_headers(*first, written);
    invariant(written.size() == length_of_headers(first->descriptor), "the length is foretold");
    Encoder{written}.raw(first->data.view());
    const auto again = read_transmission(SharedBytes{std::move(written)}, MQENC_NATIVE);
    invariant(again && again->queue == first->queue &&
                  again->queue_manager == first->queue_manager &&
                  again->descriptor == first->descriptor &&
                  text_of(again->data.view()) == text_of(first->data.view()),
              "a transmission is read back");
    return 0;
}
