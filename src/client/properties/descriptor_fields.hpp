// The MQMD that a message handle holds, whose fields are the properties named `Root.MQMD.*`.
#pragma once

#include <bitset>
#include <string_view>

#include "base/result.hpp"
#include "message/properties.hpp"

namespace quoin::client {

inline constexpr std::string_view descriptor_prefix = "Root.MQMD.";

class DescriptorFields {
public:
    DescriptorFields() = default;

    /// Of a message that has been got, in which every field counts as set.
    explicit DescriptorFields(const MQMD& received) : descriptor_(received) { is_set_.set(); }

    [[nodiscard]] const MQMD& descriptor() const { return descriptor_; }
    [[nodiscard]] MQMD& descriptor() { return descriptor_; }

    /// Every field, with its default if it has not been set.
    [[nodiscard]] message::PropertySet as_properties() const;

    /// The JMS headers that have their values in fields that have been set.
    [[nodiscard]] message::PropertySet as_jms_headers() const;

    Outcome<void> set(std::string_view name, const message::PropertyValue& value);
    Outcome<void> reset(std::string_view name);

    /// Copies the fields that have been set.
    void lay_over(MQMD& descriptor) const;

private:
    MQMD descriptor_{MQMD_DEFAULT};
    /// By position in the MQMD, which has fewer fields than this.
    std::bitset<32> is_set_;
};

}  // namespace quoin::client
