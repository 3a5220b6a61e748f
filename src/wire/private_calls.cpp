#include "wire/private_calls.hpp"

#include <array>

#include "wire/security_policy.hpp"

namespace quoin::wire {
namespace {

/// A block starts with `SP`, the verb's letter, its role's letter, a version and a length.
constexpr std::size_t block_start_size = 12;

/// The part of an open's block that is not the MQOD: `LPOO`, by its version.
constexpr std::size_t open_options_size(std::int32_t version) {
    return 32U + (version >= 2 ? 48U : 0U) + (version >= 3 ? 8U : 0U);
}

void write_block_start(Writer& writer, char verb, char role, std::int32_t version,
                       std::size_t content_size) {
    writer('S', 'P', verb, role, version,
           static_cast<std::uint32_t>(block_start_size + content_size));
}

void write_envelope(Writer& writer, const PrivateEnvelope& envelope, std::size_t content_size) {
    writer(envelope.verb, envelope.version, envelope.reply_limit);
    write_block_start(writer, envelope.letter, 'U', 1, 0);
    write_block_start(writer, envelope.letter, 'O', envelope.block_version, content_size);
}

}  // namespace

void PrivateEnvelope::layout(Reader& reader, PrivateEnvelope& self) {
    reader(self.verb, self.version, self.reply_limit);
    reader.tag("SP");
    reader(self.letter);
    reader.tag("U");
    reader.unused(4);
    const std::size_t content_size = reader.read<std::uint32_t>() - block_start_size;
    if (self.verb == PrivateVerb::put) {
        return;  // Its fields start within this block.
    }
    reader.unused(content_size);
    // In other verbs, MQI structures lie between the two blocks.
    if (text_of(reader.rest()).starts_with("SP")) {
        reader.unused(4);
        reader(self.block_version);
        reader.unused(4);
    }
}

void PrivateReply::layout(Writer& writer, const PrivateReply& self) {
    write_envelope(writer, self.envelope, 0);
}

void PrivateVerbTable::layout(Writer& writer, const PrivateVerbTable& self) {
    // A row has the verb, the newest versions of its three blocks, and a flag. A verb's number is
    // its row's, and the rows of verbs that we lack are zero.
    using Row = std::array<std::int32_t, 5>;
    std::array<Row, 12> rows{};
    for (const Row& row : {Row{1, 2, 2, 2, 1}, Row{2, 1, 3, 1, 1}, Row{6, 1, 1, 1, 1},
                           Row{7, 1, 1, 1, 1}, Row{11, 1, 1, 1, 1}, Row{12, 1, 2, 2, 1}}) {
        rows.at(static_cast<std::size_t>(row.front() - 1)) = row;
    }
    write_envelope(writer, self.envelope, sizeof(std::int32_t) + sizeof rows);
    writer(static_cast<std::int32_t>(rows.size()), rows);
}

void PrivatePut::layout(Reader& reader, PrivatePut& self) {
    reader(self.put.descriptor, self.put.options);
    std::int32_t version = 0;
    transfer_version(reader, "SPPI", version, 3);
    reader.unused(4);  // The block's length, with the data.
    reader(self.private_options, self.put.length);
    reader.unused(version >= 2 ? 4 : 0);
    if (version >= 3) {
        // The higher half comes first in either byte order.
        const std::int64_t high = reader.read<std::int32_t>();
        self.delay = std::chrono::milliseconds{(high << 32) | reader.read<std::uint32_t>()};
    }
}

void PrivatePut::layout(Writer& writer, const PrivatePut& self) {
    Writer structures{writer.order()};
    structures(self.put.descriptor, self.put.options);
    writer(self.envelope.verb, self.envelope.version, self.envelope.reply_limit);
    write_block_start(writer, 'P', 'U', 1, structures.position());
    writer.raw(structures.view());
    write_block_start(writer, 'P', 'O', 1, 0);
}

void PrivateReserve::layout(Reader& reader, PrivateReserve& self) {
    reader.require(reader.read<std::int32_t>() == MQ_MSG_ID_LENGTH);
    reader(self.count);
}

void PrivateReserve::layout(Writer& writer, const PrivateReserve& self) {
    constexpr std::int32_t counter_position = 21;  // Counted from 1.
    write_envelope(writer, self.envelope,
                   sizeof self.count + sizeof counter_position + sizeof self.first);
    writer(self.count, counter_position, self.first);
}

void PrivateNotify::layout(Reader& reader, PrivateNotify& self) {
    reader.unused(4);  // Options, which have always been 1.
    reader(self.reason, self.connection);
}

std::int32_t PrivateOpen::open_options() const {
    constexpr std::int32_t save_any_context = 0x07;
    constexpr std::int32_t input = MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;
    const bool saves = (private_options & save_any_context) != 0 && (options & input) != 0;
    return options | (saves ? MQOO_SAVE_ALL_CONTEXT : 0);
}

void PrivateOpen::layout(Reader& reader, PrivateOpen& self) {
    transfer_version(reader, "LPOO", self.version, 3);
    reader(self.options, self.private_options);
    reader.unused(open_options_size(self.version) - 16);
    reader(self.object);
}

void PrivateOpen::layout(Writer& writer, const PrivateOpen& self) {
    Writer object{writer.order()};
    object(self.object);
    const bool has_policy = self.defaults && self.version >= 3;
    const Writer policy = has_policy ? absent_security_policy(self.object.name) : Writer{};
    const std::size_t before_policy = open_options_size(self.version) + object.position();

    write_envelope(writer, self.envelope, before_policy + policy.position());
    writer.tag("LPOO");
    writer(self.version, self.options, self.private_options,
           self.defaults.value_or(QueueDefaults{}));
    if (self.version >= 2) {
        writer(QueueName{});  // Where messages go that break the policy.
    }
    if (self.version >= 3) {
        writer(static_cast<std::uint32_t>(has_policy ? block_start_size + before_policy : 0),
               static_cast<std::uint32_t>(policy.position()));
    }
    writer.raw(object.view());
    writer.raw(policy.view());
}

void PrivateSubscribe::layout(Reader& reader, PrivateSubscribe& self) {
    constexpr std::size_t extras_size = 196;
    constexpr std::uint32_t shared_option = 0x10;
    reader(self.handles.subscription);
    Reader start = reader;
    start.unused(8);  // The identifier and version.
    self.is_shared = (start.read<std::uint32_t>() & shared_option) != 0;
    const ByteView extras = reader.raw(extras_size);
    self.extras.assign(extras.begin(), extras.end());
    reader(self.descriptor);
}

void PrivateSubscribe::layout(Writer& writer, const PrivateSubscribe& self) {
    Writer content{writer.order()};
    content(self.handles.subscription);
    content.raw(self.extras);
    content(self.descriptor);
    write_envelope(writer, self.envelope, content.position());
    writer.raw(content.view());
}

}  // namespace quoin::wire
