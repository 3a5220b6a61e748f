#include "client/properties/message_handle.hpp"

#include <algorithm>

namespace quoin::client {
namespace {

using message::Property;
using message::PropertySet;

/// An everyday answer, which ends every loop over a wildcard.
tl::unexpected<Refusal> not_available() {
    return refuse(Reason::property_not_available);
}

/// The size of the set if there is none.
std::size_t first_match(const PropertySet& properties, const NamePattern& pattern,
                        std::size_t index = 0) {
    while (index < properties.size() && !pattern.matches(properties.items()[index].name)) {
        ++index;
    }
    return std::min(index, properties.size());
}

bool lies_within(std::string_view name, std::string_view group) {
    return name.size() > group.size() && name.starts_with(group) && name[group.size()] == '.';
}

Outcome<void> check_not_mixed(const PropertySet& properties, const std::string& name) {
    for (const Property& other : properties) {
        if (lies_within(name, other.name) || lies_within(other.name, name)) {
            return refuse(Reason::mixed_content_not_allowed,
                          name + " cannot be set beside " + other.name);
        }
    }
    return {};
}

/// Its index, if the cursor is on a property of the set. It may be on a field or a JMS header.
Outcome<std::size_t> under_cursor(const MessageHandle& handle) {
    const auto& cursor = handle.cursor;
    if (cursor && cursor->is_on_property && cursor->index < handle.properties.size() &&
        cursor->pattern.matches(handle.properties.items()[cursor->index].name)) {
        return cursor->index;
    }
    return refuse(Reason::property_not_available, "no property is under the handle's cursor");
}

void insert(MessageHandle& handle, std::size_t index, Property property) {
    PropertySet::Items& items = handle.properties.items();
    items.insert(items.begin() + static_cast<std::ptrdiff_t>(index), std::move(property));
    if (handle.cursor && !handle.cursor->pattern.is_of_descriptor() &&
        handle.cursor->index >= index) {
        ++handle.cursor->index;
    }
}

void remove(MessageHandle& handle, std::size_t index) {
    PropertySet::Items& items = handle.properties.items();
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
    if (auto& cursor = handle.cursor; cursor && !cursor->pattern.is_of_descriptor()) {
        cursor->is_on_property = cursor->is_on_property && cursor->index != index;
        cursor->index -= cursor->index > index ? 1 : 0;
    }
}

Outcome<void> place(MessageHandle& handle, Property property, MQLONG placement) {
    if (placement == MQSMPO_SET_FIRST) {
        handle.properties.set(property.name, std::move(property.value), property.descriptor);
        return {};
    }
    if (placement == MQSMPO_APPEND_PROPERTY) {
        handle.properties.items().push_back(std::move(property));
        return {};
    }
    return under_cursor(handle).map([&](std::size_t index) {
        if (placement == MQSMPO_SET_PROP_UNDER_CURSOR) {
            Property& existing = handle.properties.items()[index];
            existing.value = std::move(property.value);
            existing.descriptor = property.descriptor;
        } else {
            insert(handle, placement == MQSMPO_SET_PROP_AFTER_CURSOR ? index + 1 : index,
                   std::move(property));
        }
    });
}

}  // namespace

void MessageHandle::clear() {
    properties = {};
    fields = {};
    cursor.reset();
}

Outcome<void> MessageHandle::set(std::string_view name, message::PropertyValue value,
                                 const message::PropertyDescriptor& descriptor, MQLONG placement) {
    if (name.starts_with(descriptor_prefix)) {
        return fields.set(name, value);
    }
    Property property{message::full_name(name), std::move(value), descriptor};
    return check_name_to_set(name, validates_names)
        .and_then([&] {
            return validates_names ? check_not_mixed(properties, property.name) : Outcome<void>{};
        })
        .and_then([&] { return place(*this, std::move(property), placement); });
}

Outcome<Property> MessageHandle::inquire(const NamePattern& pattern, MQLONG movement,
                                         std::size_t room) {
    std::optional<PropertySet> derived;
    if (pattern.is_of_descriptor()) {
        derived = fields.as_properties();
    } else if (!pattern.is_wildcard() && first_match(properties, pattern) == properties.size()) {
        derived = fields.as_jms_headers();
    }
    const PropertySet& candidates = derived ? *derived : properties;
    const bool goes_on = movement != MQIMPO_INQ_FIRST && cursor && cursor->pattern == pattern;
    std::size_t start = goes_on ? cursor->index : 0;
    if (goes_on && movement == MQIMPO_INQ_NEXT && cursor->is_on_property &&
        room <= cursor->refused_room) {
        ++start;
    }
    const std::size_t index = first_match(candidates, pattern, start);
    if (movement == MQIMPO_INQ_PROP_UNDER_CURSOR &&
        (!goes_on || !cursor->is_on_property || index != start)) {
        return not_available();
    }
    cursor = Cursor{pattern, index, index < candidates.size()};
    if (!cursor->is_on_property) {
        cursor->index = start;
        return not_available();
    }
    return candidates.items()[index];
}

Outcome<void> MessageHandle::erase(std::string_view name, bool is_under_cursor) {
    const Outcome<NamePattern> pattern = NamePattern::parse(name);
    if (!pattern) {
        return failure_of(pattern);
    }
    if (is_under_cursor) {
        return under_cursor(*this).map([&](std::size_t index) { remove(*this, index); });
    }
    if (pattern->is_wildcard()) {
        return refuse(Reason::property_name_error, "MQDLTMP takes no wildcard");
    }
    if (pattern->is_of_descriptor()) {
        return fields.reset(name);
    }
    const std::size_t index = first_match(properties, *pattern);
    if (index == properties.size()) {
        return not_available();
    }
    remove(*this, index);
    return {};
}

void MessageHandle::erase(const NamePattern& pattern) {
    std::erase_if(properties.items(),
                  [&](const Property& property) { return pattern.matches(property.name); });
    cursor.reset();
}

}  // namespace quoin::client
