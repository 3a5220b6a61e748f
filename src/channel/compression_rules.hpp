// What a channel's definition allows of compression, for client and message channels alike.
#pragma once

#include "objects/definition.hpp"
#include "wire/compression/methods.hpp"

namespace quoin::channel {

wire::CompressionLists compression_of(const objects::Definition& channel);

}  // namespace quoin::channel
