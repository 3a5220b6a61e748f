// What an MQHMSG stands for: the properties and descriptor of one message, and a cursor over them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "client/properties/descriptor_fields.hpp"
#include "client/properties/names.hpp"
#include "message/properties.hpp"

namespace quoin::client {

struct MessageHandle {
    struct Cursor {
        NamePattern pattern;
        /// Of the property under it, or after that is deleted, of the next.
        std::size_t index = 0;
        bool is_on_property = true;
        /// What the last inquiry had for the name and value, if that was too little.
        std::size_t refused_room = SIZE_MAX;
    };

    message::PropertySet properties;
    DescriptorFields fields;
    std::optional<Cursor> cursor;
    bool validates_names = true;
    std::atomic<bool> is_in_use = false;

    void clear();

    /// `placement` is one of the MQSMPO_ options.
    Outcome<void> set(std::string_view name, message::PropertyValue value,
                      const message::PropertyDescriptor& descriptor, MQLONG placement);

    /// Moves the cursor as the MQIMPO_INQ_ option says, and gives what is then under it. An
    /// MQIMPO_INQ_NEXT with more `room` than was just refused is a retry, and does not move it.
    Outcome<message::Property> inquire(const NamePattern& pattern, MQLONG movement,
                                       std::size_t room);

    Outcome<void> erase(std::string_view name, bool is_under_cursor);

    /// Removes all that match.
    void erase(const NamePattern& pattern);
};

}  // namespace quoin::client
