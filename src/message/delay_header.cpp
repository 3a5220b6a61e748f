#include "message/delay_header.hpp"

#include <string_view>

#include "base/codec.hpp"

namespace quoin::message {
namespace {

/// The digit is the version.
constexpr std::string_view tag = "QDL1";

Bytes tagged(WallTime time) {
    Bytes bytes;
    Encoder output{bytes};
    output.raw(bytes_of(tag));
    output(std::int64_t{time.time_since_epoch().count()});
    return bytes;
}

WallTime read_tagged(Decoder& input) {
    const bool has_tag = text_of(input.raw(tag.size())) == tag;
    const auto microseconds = input.read<std::int64_t>();
    if (!has_tag || microseconds < 0) {
        input.reject();
    }
    return WallTime{WallTime::duration{microseconds}};
}

void transfer(auto& codec, auto& header) {
    codec(header.target, header.report, header.correlation_id, header.next.format,
          header.next.ccsid, header.next.encoding);
}

}  // namespace

Bytes write_delay_header(const DelayHeader& header) {
    Bytes bytes = tagged(header.expires_at);
    Encoder output{bytes};
    output(static_cast<std::uint8_t>(header.is_managed));
    transfer(output, header);
    return bytes;
}

Result<DelayHeader> take_delay_header(ByteView& data) {
    Decoder input{data};
    DelayHeader header{.expires_at = read_tagged(input)};
    header.is_managed = input.read<std::uint8_t>() != 0;
    transfer(input, header);
    if (!input.ok()) {
        return fail("its data does not start with the header of a delayed message");
    }
    data = input.rest();
    return header;
}

CorrelationId correlation_id_for(WallTime due) {
    return CorrelationId::from(tagged(due));
}

std::optional<WallTime> due_time_in(const CorrelationId& identifier) {
    Decoder input{identifier.bytes};
    const WallTime due = read_tagged(input);
    return input.ok() ? std::optional{due} : std::nullopt;
}

}  // namespace quoin::message
