// uses: objects
// Whatever decodes as a definition must be usable, and must survive being stored again.
#include <cstdint>

#include "base/invariant.hpp"
#include "objects/definition.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const auto definition = objects::Definition::decode(std::as_bytes(std::span{data, size}));
    if (!definition) {
        return 0;
    }
    for (const objects::Attribute& attribute : objects::attributes_of(definition->kind())) {
        invariant(objects::has_type_of(attribute, definition->value(attribute.selector)),
                  "each value has its attribute's type");
    }
    Bytes stored;
    definition->encode(stored);
    invariant(objects::Definition::decode(stored) == *definition, "storing changes nothing");
    return 0;
}
