// Lays a message open, in JSON: its descriptor, headers, properties and body. It takes any bytes,
// and says where it could not go on. Pure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/requests.hpp"
#include "http/json.hpp"

namespace quoin::rest {

struct Detail {
    /// How many bytes of the body are given as text, and in hexadecimal.
    std::size_t text_bytes = 0;
    std::size_t hexadecimal_bytes = 0;
    bool has_properties = false;
    /// The body is read as text in this character set, whatever its format says.
    std::optional<std::int32_t> ccsid = {};
};

http::Json decoded(const message::Descriptor& descriptor);
http::Json decoded(const engine::Delivery& delivery, const Detail& detail);

}  // namespace quoin::rest
