// A message's properties: typed values with names. rfh2.hpp reads and writes the form in which they
// travel and are stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <cmqc.h>

#include "base/bytes.hpp"

namespace quoin::message {

/// `std::monostate` is null, and a string is UTF-8.
using PropertyValue = std::variant<std::monostate, bool, Bytes, std::int8_t, std::int16_t,
                                   std::int32_t, std::int64_t, float, double, std::string>;

/// One of the MQTYPE_ constants.
std::int32_t type_of(const PropertyValue& value);

/// As an MQRFH2 holds it: a boolean is 0 or 1, bytes are hexadecimal, and null is empty.
std::string to_text(const PropertyValue& value);

/// Reads what `to_text` or a JMS client wrote. Nothing if it is no value of that MQTYPE_.
std::optional<PropertyValue> value_from_text(std::int32_t type, std::string_view text);

/// What the MQI calls an MQPD.
struct PropertyDescriptor {
    std::int32_t support = MQPD_SUPPORT_OPTIONAL;
    std::int32_t context = MQPD_NO_CONTEXT;
    std::int32_t copy_options = MQCOPY_DEFAULT;

    friend bool operator==(const PropertyDescriptor&, const PropertyDescriptor&) = default;
};

struct Property {
    /// The full name, which begins with its folder: `usr.Colour`, `jms.Dst`.
    std::string name;
    PropertyValue value;
    PropertyDescriptor descriptor;

    friend bool operator==(const Property&, const Property&) = default;
};

/// `Colour` is short for `usr.Colour`, `JMSType` for `mcd.Type`, `MQTopicString` for `mqps.Top`.
std::string full_name(std::string_view name);

/// The reverse of `full_name`, and what an application is shown. It may point into `full`.
std::string_view short_name(std::string_view full);

/// Properties in the order of their arrival. A name may occur twice, as an element of an MQRFH2
/// may, and then means the first. Functions that take a name take a short one as well.
class PropertySet {
public:
    using Items = std::vector<Property>;

    /// Null if there is none.
    [[nodiscard]] const PropertyValue* find(std::string_view name) const;

    /// Replaces the property of that name, or else adds one.
    void set(std::string_view name, PropertyValue value, const PropertyDescriptor& descriptor = {});

    /// Adds all of `newer`, in place of those here that have their names.
    void merge(const PropertySet& newer);

    void erase(std::string_view name);

    [[nodiscard]] Items& items() { return items_; }
    [[nodiscard]] const Items& items() const { return items_; }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }

    friend bool operator==(const PropertySet&, const PropertySet&) = default;

private:
    Items items_;
};

}  // namespace quoin::message
