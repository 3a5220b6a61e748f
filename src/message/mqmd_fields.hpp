// The MQMD's fields as a table, for code that reads or prints them all. For any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <cmqc.h>

namespace quoin::message {

struct MqmdField {
    enum class Kind : std::uint8_t {
        number,
        text,
        bytes,
        /// Text by the MQI's definition, in which programs keep any bytes.
        application_data,
    };

    /// As a dump has it, such as `MST`.
    std::string_view code;
    /// As the MQI has it, such as `MsgType`.
    std::string_view name;
    Kind kind;
    std::size_t offset;
    std::size_t size;

    [[nodiscard]] MQLONG number_in(const MQMD& descriptor) const;
    /// With its padding.
    [[nodiscard]] std::string_view bytes_in(const MQMD& descriptor) const;
    [[nodiscard]] std::span<char> place_in(MQMD& descriptor) const;

    /// Whether it is part of the identity or origin context.
    [[nodiscard]] bool is_context() const;
};

/// In the MQMD's order, without StrucId.
std::span<const MqmdField> mqmd_fields();

}  // namespace quoin::message
