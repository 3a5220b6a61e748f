#include "wire/descriptor_extension.hpp"

#include "wire/structures.hpp"

namespace quoin::wire {
namespace {

constexpr message::Format extension_format{MQFMT_MD_EXTENSION};

/// What an extension says of the data that follows it.
void transfer_fields(auto& codec, auto& descriptor) {
    codec(descriptor.encoding, descriptor.ccsid, descriptor.format);
    codec.unused(4);  // Flags, of which there are none.
    transfer_group(codec, descriptor.group);
}

ByteOrder order_of(std::int32_t encoding) {
    return (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL ? ByteOrder::big
                                                                   : ByteOrder::little;
}

tl::unexpected<Refusal> malformed() {
    return refuse(Reason::mde_error,
                  "the format is MQHMDE, but the data does not start with a whole MQMDE");
}

}  // namespace

Outcome<ByteView> absorb_extension(message::Descriptor& descriptor, ByteView data) {
    if (descriptor.format != extension_format || descriptor.group != message::GroupPosition{}) {
        return data;
    }
    Reader reader{data, order_of(descriptor.encoding)};
    reader.tag("MDE ");
    const auto version = reader.read<std::int32_t>();
    const auto size = reader.read<std::uint32_t>();
    if (reader.ok() && version > MQMDE_VERSION_2) {
        return data;
    }
    message::Descriptor extended = descriptor;
    transfer_fields(reader, extended);
    if (!reader.ok() || version != MQMDE_VERSION_2 || size != descriptor_extension_size) {
        return malformed();
    }
    if (extended.ccsid == MQCCSI_INHERIT) {
        extended.ccsid = descriptor.ccsid;
    }
    descriptor = extended;
    return reader.rest();
}

Bytes extract_extension(message::Descriptor& descriptor) {
    if (descriptor.group == message::GroupPosition{}) {
        return {};
    }
    Writer writer;
    writer.tag("MDE ");
    writer(MQMDE_VERSION_2, descriptor_extension_size);
    transfer_fields(writer, descriptor);
    descriptor.format = extension_format;
    descriptor.encoding = MQENC_NATIVE;
    descriptor.group = {};
    return {writer.view().begin(), writer.view().end()};
}

}  // namespace quoin::wire
