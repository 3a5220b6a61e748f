#include "wire/structures.hpp"

#include <algorithm>
#include <array>

namespace quoin::wire {
namespace {

/// Offsets of texts count from the start of the MQOD, which is this long.
constexpr std::size_t object_descriptor_size = 400;

struct Place {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
};

auto strings_of(auto& object) {
    return std::array{&object.object_string, &object.selection, &object.resolved_object_string};
}

void transfer_string(auto& codec, Place& place, auto& string) {
    codec.unused(4);  // The pointer.
    codec(place.offset, string.buffer_size, place.length, string.ccsid);
}

}  // namespace

void ObjectDescriptor::transfer_strings(Reader& reader, ObjectDescriptor& self) {
    const auto strings = strings_of(self);
    std::array<Place, 3> places;
    for (std::size_t index = 0; index < strings.size(); ++index) {
        transfer_string(reader, places.at(index), *strings.at(index));
    }
    reader(self.resolved_type);

    std::size_t texts_size = 0;
    for (std::size_t index = 0; index < strings.size(); ++index) {
        const auto [offset, length] = places.at(index);
        std::string& text = strings.at(index)->text;
        text.clear();
        if (length == 0) {
            continue;
        }
        reader.require(offset >= object_descriptor_size && length <= VariableString::longest);
        Reader texts = reader;
        texts.unused(offset - object_descriptor_size);
        text = text_of(texts.raw(length));
        reader.require(texts.ok());
        texts_size = std::max(texts_size, texts.position() - reader.position());
    }
    reader.unused(texts_size + padding_after(texts_size));
}

void ObjectDescriptor::transfer_strings(Writer& writer, const ObjectDescriptor& self) {
    Place place{.offset = object_descriptor_size};
    for (const VariableString* string : strings_of(self)) {
        place.length = static_cast<std::uint32_t>(string->text.size());
        transfer_string(writer, place, *string);
        place.offset += place.length;
    }
    writer(self.resolved_type);
    for (const VariableString* string : strings_of(self)) {
        writer.raw(bytes_of(string->text));
    }
    writer.unused(padding_after(place.offset));
}

}  // namespace quoin::wire
