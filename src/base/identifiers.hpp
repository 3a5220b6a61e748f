// The MQI's binary identifiers. They are never converted, and all zeros means "none".
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/bytes.hpp"

namespace quoin {

template <std::size_t Size, typename Tag>
struct Identifier {
    std::array<std::byte, Size> bytes{};

    /// The leading bytes of `source`, then zeros.
    static Identifier from(ByteView source) {
        Identifier identifier;
        copy_bytes(source.first(std::min(Size, source.size())), identifier.bytes);
        return identifier;
    }

    [[nodiscard]] bool is_none() const { return *this == Identifier{}; }

    friend auto operator<=>(const Identifier&, const Identifier&) = default;
};

using MessageId = Identifier<24, struct MessageIdTag>;
using CorrelationId = Identifier<24, struct CorrelationIdTag>;
using GroupId = Identifier<24, struct GroupIdTag>;
using ConnectionId = Identifier<24, struct ConnectionIdTag>;
using MessageToken = Identifier<16, struct MessageTokenTag>;
using AccountingToken = Identifier<32, struct AccountingTokenTag>;

}  // namespace quoin
