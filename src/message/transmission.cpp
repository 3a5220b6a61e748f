#include "message/transmission.hpp"

#include <string>
#include <string_view>

#include "base/codec.hpp"
#include "message/headers.hpp"

namespace quoin::message {
namespace {

constexpr Format extension_format{MQFMT_MD_EXTENSION};

class FieldWriter {
public:
    explicit FieldWriter(Bytes& output) : output_(output) {}

    void operator()(const auto&... fields) { (put(fields), ...); }

private:
    void put(const auto& field) { Encoder{output_}.put(field); }

    template <std::size_t Capacity, typename Tag>
    void put(const ShortText<Capacity, Tag>& text) {
        Encoder{output_}.raw(bytes_of(text.view()));
        output_.insert(output_.end(), Capacity - text.view().size(), std::byte{' '});
    }

    Bytes& output_;
};

class FieldReader {
public:
    FieldReader(ByteView input, std::int32_t encoding)
        : input_(input), is_swapped_(is_big_endian(encoding)) {}

    void operator()(auto&... fields) { (get(fields), ...); }

private:
    template <Scalar Number>
    void get(Number& number) {
        const auto bits = input_.read<std::uint32_t>();
        number = static_cast<Number>(is_swapped_ ? __builtin_bswap32(bits) : bits);
    }

    template <std::size_t Size, typename Tag>
    void get(Identifier<Size, Tag>& identifier) {
        input_.get(identifier);
    }

    template <std::size_t Capacity, typename Tag>
    void get(ShortText<Capacity, Tag>& text) {
        text = ShortText<Capacity, Tag>{text_of(input_.raw(Capacity))};
    }

    Decoder input_;
    bool is_swapped_;
};

/// The StrucId and Version with which a structure begins.
struct Label {
    ShortText<4> id;
    std::int32_t version = 0;

    friend bool operator==(const Label&, const Label&) = default;
};

constexpr Label header_label{ShortText<4>{MQXQH_STRUC_ID}, MQXQH_VERSION_1};
constexpr Label descriptor_label{ShortText<4>{MQMD_STRUC_ID}, MQMD_VERSION_1};
constexpr Label extension_label{ShortText<4>{MQMDE_STRUC_ID}, MQMDE_VERSION_2};
constexpr std::int32_t extension_length = sizeof(MQMDE);

/// An MQMD of version 1 after its label. `next` tells of what follows the MQXQH.
void transfer_descriptor(auto& codec, auto& descriptor, auto& next) {
    codec(descriptor.report, descriptor.type, descriptor.expiry, descriptor.feedback, next.encoding,
          next.ccsid, next.format, descriptor.priority, descriptor.persistence,
          descriptor.message_id, descriptor.correlation_id, descriptor.backout_count,
          descriptor.reply_queue, descriptor.reply_queue_manager);
    auto& identity = descriptor.identity;
    codec(identity.user, identity.accounting_token, identity.application_data);
    auto& origin = descriptor.origin;
    codec(origin.application_type, origin.application_name, origin.date, origin.time,
          origin.application_data);
}

/// An MQMDE after its label and length.
void transfer_extension(auto& codec, auto& descriptor) {
    std::int32_t flags = MQMDEF_NONE;
    auto& group = descriptor.group;
    codec(descriptor.encoding, descriptor.ccsid, descriptor.format, flags, group.id,
          group.sequence_number, group.offset, group.flags, group.original_length);
}

/// Data that itself begins with an MQMDE gets one of ours in front, so that it stays data.
bool needs_extension(const Descriptor& descriptor) {
    return descriptor.group != GroupPosition{} || descriptor.format == extension_format;
}

/// Says whether `data` began with one. As in a put, what is not a valid MQMDE is data.
bool read_extension(Descriptor& descriptor, ByteView data) {
    if (descriptor.format != extension_format || data.size() < sizeof(MQMDE)) {
        return false;
    }
    FieldReader reader{data, descriptor.encoding};
    Label label;
    std::int32_t length = 0;
    reader(label.id, label.version, length);
    if (label != extension_label || length != extension_length) {
        return false;
    }
    transfer_extension(reader, descriptor);
    return true;
}

}  // namespace

std::size_t length_of_headers(const Descriptor& descriptor) {
    return sizeof(MQXQH) + (needs_extension(descriptor) ? sizeof(MQMDE) : 0);
}

void encode_headers(const Transmission& transmission, Bytes& output, std::int32_t ccsid) {
    const Descriptor& descriptor = transmission.descriptor;
    const bool is_extended = needs_extension(descriptor);
    const Representation next = is_extended ? Representation{extension_format, ccsid, MQENC_NATIVE}
                                            : Representation::of(descriptor);
    FieldWriter writer{output};
    writer(header_label.id, header_label.version, transmission.queue, transmission.queue_manager,
           descriptor_label.id, descriptor_label.version);
    transfer_descriptor(writer, descriptor, next);
    if (is_extended) {
        writer(extension_label.id, extension_label.version, extension_length);
        transfer_extension(writer, descriptor);
    }
}

Result<Transmission> read_transmission(const SharedBytes& body, std::int32_t encoding) {
    if (body.size() < sizeof(MQXQH)) {
        return fail("its " + std::to_string(body.size()) + " bytes are too few for an MQXQH");
    }
    FieldReader reader{body.view(), encoding};
    Transmission transmission;
    Label header;
    Label embedded;
    reader(header.id, header.version, transmission.queue, transmission.queue_manager, embedded.id,
           embedded.version);
    if (header != header_label) {
        return fail("it does not begin with the StrucId and Version of an MQXQH");
    }
    if (embedded.id != descriptor_label.id) {
        return fail("the MsgDesc of its MQXQH does not have the StrucId of an MQMD");
    }
    Descriptor& descriptor = transmission.descriptor;
    transfer_descriptor(reader, descriptor, descriptor);
    std::size_t offset = sizeof(MQXQH);
    offset += read_extension(descriptor, body.view().subspan(offset)) ? sizeof(MQMDE) : 0;
    transmission.data = body.slice(offset, body.size() - offset);
    return transmission;
}

}  // namespace quoin::message
