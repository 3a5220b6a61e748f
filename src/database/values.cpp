#include "database/values.hpp"

#include <algorithm>
#include <array>

#include <sodium/crypto_generichash.h>

#include "base/bytes.hpp"
#include "base/names.hpp"

namespace quoin::database {

std::string hex(std::span<const unsigned char> bytes) {
    return to_hex(std::as_bytes(bytes));
}

std::string digest_of(std::string_view bytes) {
    std::array<unsigned char, crypto_generichash_BYTES_MIN> digest{};
    crypto_generichash(digest.data(), digest.size(),
                       reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr,
                       0);
    return hex(digest);
}

std::string printable(std::span<const char> field) {
    std::string text{unpadded({field.data(), field.size()})};
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return text;
}

}  // namespace quoin::database
