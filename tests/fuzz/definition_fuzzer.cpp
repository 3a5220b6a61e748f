// uses: engine
// Whatever decodes as a definition must be usable, and must survive being stored again. So
// must the records of XA branches, and the saved state of channels.
#include <cstdint>

#include "base/codec.hpp"
#include "base/invariant.hpp"
#include "base/xa.hpp"
#include "engine/transit/saved_channel.hpp"
#include "objects/definition.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    Decoder records{std::as_bytes(std::span{data, size})};
    if (const auto branches = decode_branch_summaries(records); records.ok()) {
        const Bytes stored = encode(branches);
        Decoder again{stored};
        invariant(encode(decode_branch_summaries(again)) == stored, "a record is stored whole");
    }
    if (const auto saved = engine::decode_saved_channel(std::as_bytes(std::span{data, size}))) {
        invariant(engine::decode_saved_channel(encode(*saved)) == *saved,
                  "so is a channel's state");
    }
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
