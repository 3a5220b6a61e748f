#include "cluster/record.hpp"

#include <algorithm>

#include <cmqc.h>
#include <cmqcfc.h>

#include "base/codec.hpp"
#include "objects/stored_value.hpp"

namespace quoin::cluster {
namespace {

using objects::Attribute;
using objects::Definition;
using objects::Selector;
using objects::Value;

bool is_default(const Definition& definition, const Attribute& attribute) {
    return definition.value(attribute.selector) == objects::value_of(attribute, attribute.initial);
}

bool is_shared(const Attribute& attribute) {
    return attribute.type != objects::Type::secret &&
           (attribute.access == objects::Access::settable ||
            attribute.selector == MQCA_ALTERATION_DATE ||
            attribute.selector == MQCA_ALTERATION_TIME);
}

bool is_name_of(Subject subject, std::string_view name) {
    switch (subject) {
        case Subject::channel:
            return is_valid_name(name) && name.size() <= ChannelName::capacity;
        case Subject::queue:
        case Subject::topic:
            return is_valid_name(name) && name.size() <= QueueName::capacity;
        default:
            return name.size() <= longest_record_name;
    }
}

bool is_printable(std::string_view text) {
    return std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

}  // namespace

Attributes Attributes::of(const Definition& definition) {
    Attributes made;
    for (const Attribute& attribute : objects::attributes_of(definition.kind())) {
        if (is_shared(attribute) && !is_default(definition, attribute)) {
            made.set(attribute.selector, definition.value(attribute.selector));
        }
    }
    return made;
}

Attributes Attributes::of(const Definition& definition, std::initializer_list<Selector> selectors) {
    Attributes made;
    for (const Selector selector : selectors) {
        const Attribute* attribute = objects::find_attribute(definition.kind(), selector);
        if (attribute != nullptr && !is_default(definition, *attribute)) {
            made.set(selector, definition.value(selector));
        }
    }
    return made;
}

void Attributes::set(Selector selector, Value value) {
    erase(selector);
    const auto place = std::ranges::lower_bound(items_, selector, {}, &Item::first);
    items_.emplace(place, selector, std::move(value));
}

void Attributes::erase(Selector selector) {
    std::erase_if(items_, [&](const Item& item) { return item.first == selector; });
}

template <typename Held>
const Held* Attributes::find(Selector selector) const {
    const auto found = std::ranges::find(items_, selector, &Item::first);
    return found == items_.end() ? nullptr : std::get_if<Held>(&found->second);
}

std::int32_t Attributes::integer(Selector selector, std::int32_t otherwise) const {
    const auto* found = find<std::int32_t>(selector);
    return found != nullptr ? *found : otherwise;
}

std::string_view Attributes::text(Selector selector) const {
    const auto* found = find<std::string>(selector);
    return found != nullptr ? std::string_view{*found} : std::string_view{};
}

std::vector<std::string> Attributes::names(Selector selector) const {
    const auto* found = find<std::vector<std::string>>(selector);
    return found != nullptr ? *found : std::vector<std::string>{};
}

void Attributes::apply_to(Definition& definition) const {
    for (const auto& [selector, value] : items_) {
        const Attribute* attribute = objects::find_attribute(definition.kind(), selector);
        if (attribute != nullptr && attribute->access != objects::Access::name &&
            attribute->access != objects::Access::subtype &&
            objects::check_value(*attribute, value)) {
            definition.set(selector, value);
        }
    }
}

void Attributes::encode(Encoder& output) const {
    output.put(static_cast<std::uint16_t>(items_.size()));
    for (const auto& [selector, value] : items_) {
        output.put(selector);
        objects::encode_value(output, value);
    }
}

void Attributes::decode(Decoder& input) {
    items_.clear();
    for (auto left = input.read<std::uint16_t>(); left > 0 && input.ok(); --left) {
        const auto selector = input.read<Selector>();
        if (!items_.empty() && selector <= items_.back().first) {
            input.reject();
        }
        items_.emplace_back(selector, objects::decode_value(input, input.read<std::uint8_t>()));
    }
}

bool Record::is_of_full_repository() const {
    return attributes.integer(MQIACF_Q_MGR_TYPE, MQQMT_NORMAL) == MQQMT_REPOSITORY;
}

bool Record::is_of_suspended_member() const {
    return attributes.integer(MQIACF_SUSPEND, MQSUS_NO) == MQSUS_YES;
}

void Record::encode(Encoder& output) const {
    output(key.subject, std::string_view{key.name}, key.owner.name, key.owner.id, version,
           static_cast<std::uint8_t>(is_withdrawn));
    attributes.encode(output);
}

void Record::decode(Decoder& input) {
    std::string_view name;
    input(key.subject, name, key.owner.name, key.owner.id, version);
    key.name = name;
    is_withdrawn = input.read<std::uint8_t>() != 0;
    attributes.decode(input);
    if (!is_name_of(key.subject, name) || !is_valid_name(key.owner.name.view()) ||
        !is_printable(key.owner.id.view())) {
        input.reject();
    }
}

}  // namespace quoin::cluster
