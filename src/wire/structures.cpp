#include "wire/structures.hpp"

#include "wire/trailing_texts.hpp"

namespace quoin::wire {
namespace {

constexpr std::uint32_t object_descriptor_size = 400;

void transfer_object_strings(auto& codec, auto& object) {
    TrailingTexts texts{object_descriptor_size};
    texts.place(codec, object.object_string);
    texts.place(codec, object.selection);
    texts.place(codec, object.resolved_object_string);
    codec(object.resolved_type);
    texts.finish(codec);
}

}  // namespace

std::size_t ObjectDescriptor::size_of(std::int32_t version) {
    if (version >= MQOD_VERSION_4) {
        return object_descriptor_size;
    }
    return version == MQOD_VERSION_3 ? 336 : 200;
}

void ObjectDescriptor::transfer_strings(Reader& reader, ObjectDescriptor& self) {
    transfer_object_strings(reader, self);
}

void ObjectDescriptor::transfer_strings(Writer& writer, const ObjectDescriptor& self) {
    transfer_object_strings(writer, self);
}

}  // namespace quoin::wire
