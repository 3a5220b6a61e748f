// What the status records of all types of channel have in common, and which fields each type has.
#pragma once

#include <cstdint>
#include <string_view>

#include "admin/context.hpp"
#include "objects/definition.hpp"
#include "trust/handshake.hpp"

namespace quoin::mover {
enum class State : std::uint8_t;
}

namespace quoin::wire {
struct CompressionStatus;
struct InitialData;
}  // namespace quoin::wire

namespace quoin::admin::status {

/// LASTERR, which IBM MQ lacks.
inline constexpr objects::Selector last_error_selector = 3990;

/// Whether a channel of the record's type shows this field. True for any other kind of record.
bool has_field(const objects::Definition& record, objects::Selector selector);

/// That of a stopped SVRCONN, but for the type and MONCHL of the channel, if it is defined.
objects::Definition idle_record(const Context& context, std::string_view name);

/// IBM's counters start again after nine digits.
std::int32_t wrapped(std::int64_t count);

/// An MQCHS_ constant.
std::int32_t status_of(mover::State state);

/// HBINT, RPRODUCT and RVERSION.
void set_common_terms(objects::Definition& record, const wire::InitialData& terms);

/// COMPHDR, COMPMSG, COMPRATE and COMPTIME.
void set_compression(objects::Definition& record, const wire::CompressionStatus& compression);

void set_encryption(objects::Definition& record, const trust::Handshake& tls);

}  // namespace quoin::admin::status
