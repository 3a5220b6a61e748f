#include "objects/definition.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/invariant.hpp"
#include "objects/stored_value.hpp"

namespace quoin::objects {
namespace {

constexpr std::uint8_t stored_format = 1;

std::size_t place_of(Kind kind, Selector selector) {
    const Attribute* attribute = find_attribute(kind, selector);
    invariant(attribute != nullptr, "objects of this kind have the attribute");
    return static_cast<std::size_t>(attribute - attributes_of(kind).data());
}

template <typename T>
const T& held_in(const Value& value) {
    const T* held = std::get_if<T>(&value);
    invariant(held != nullptr, "the attribute has this type of value");
    return *held;
}

bool is_stored(const Attribute& attribute) {
    return attribute.access == Access::name || attribute.access == Access::settable ||
           attribute.access == Access::automatic;
}

}  // namespace

Definition::Definition(Kind kind, std::string_view name) : kind_(kind) {
    values_.reserve(attributes_of(kind).size());
    for (const Attribute& attribute : attributes_of(kind)) {
        values_.push_back(value_of(attribute, attribute.initial));
    }
    values_.front() = std::string{name};
}

Definition Definition::like(const Definition& pattern, Kind kind, std::string_view name) {
    Definition made{kind, name};
    for (const Attribute& offered : attributes_of(pattern.kind())) {
        const Attribute* wanted = find_attribute(kind, offered.selector);
        if (offered.access == Access::settable && wanted != nullptr &&
            wanted->access == Access::settable) {
            made.set(offered.selector, pattern.value(offered.selector));
        }
    }
    return made;
}

std::string_view Definition::name() const {
    return held_in<std::string>(values_.front());
}

const Value& Definition::value(Selector selector) const {
    return values_[place_of(kind_, selector)];
}

std::int32_t Definition::integer(Selector selector) const {
    return held_in<std::int32_t>(value(selector));
}

std::string_view Definition::text(Selector selector) const {
    return held_in<std::string>(value(selector));
}

void Definition::set(Selector selector, Value value) {
    Value& current = values_[place_of(kind_, selector)];
    invariant(current.index() == value.index(), "the attribute has this type of value");
    current = std::move(value);
}

void Definition::encode(Bytes& output) const {
    const auto attributes = attributes_of(kind_);
    Encoder encoder{output};
    encoder(stored_format, kind_,
            static_cast<std::uint16_t>(std::ranges::count_if(attributes, is_stored)));
    for (const Attribute& attribute : attributes) {
        if (is_stored(attribute)) {
            encoder.put(attribute.selector);
            encode_value(encoder, value(attribute.selector));
        }
    }
}

Result<Definition> Definition::decode(ByteView stored) {
    Decoder decoder{stored};
    const auto format = decoder.read<std::uint8_t>();
    const auto kind = decoder.read<Kind>();
    const auto count = decoder.read<std::uint16_t>();
    if (!decoder.ok()) {
        return fail("a stored definition is cut short");
    }
    if (format != stored_format || std::ranges::count(all_kinds(), kind) == 0) {
        return fail(
            fmt::format("a stored definition has format {} and kind {}, which this release "
                        "does not know: it may come from a newer one",
                        format, static_cast<int>(kind)));
    }
    Definition definition{kind, {}};
    for (int index = 0; index < count; ++index) {
        const auto selector = decoder.read<Selector>();
        const auto tag = decoder.read<std::uint8_t>();
        if (!decoder.ok()) {
            break;
        }
        const Attribute* attribute = find_attribute(kind, selector);
        if (attribute == nullptr || !is_stored(*attribute) ||
            tag != definition.value(selector).index()) {
            return fail(
                fmt::format("a stored {} has attribute {} with tag {}, which this release "
                            "does not know: it may come from a newer one",
                            keyword_of(kind), selector, tag));
        }
        definition.values_[place_of(kind, selector)] = decode_value(decoder, tag);
    }
    if (!decoder.ok() || !decoder.at_end()) {
        return fail(fmt::format("a stored {} has the wrong length", keyword_of(kind)));
    }
    return definition;
}

}  // namespace quoin::objects
