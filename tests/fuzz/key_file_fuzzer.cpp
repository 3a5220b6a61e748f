// uses: tls
// No file upsets the reading of keys, and a failure always has words.
#include <cstdint>

#include "base/bytes.hpp"
#include "base/invariant.hpp"
#include "tls/key_formats.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    invariant(tls::load_openssl().has_value(), "OpenSSL is installed");
    const tls::KeyFile file{"keys", std::string{text_of(std::as_bytes(std::span{data, size}))}};
    tls::KeyMaterial material;
    const Result<void> decoded = tls::decode(file, "password", material);
    invariant(decoded || !decoded.error().message.empty(), "a failure is explained");
    return 0;
}
