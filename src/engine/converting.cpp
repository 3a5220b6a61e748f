#include "engine/converting.hpp"

#include <algorithm>

#include "convert/conversion.hpp"
#include "engine/delivery.hpp"

namespace quoin::engine {
namespace {

/// Up to here, converting takes about as long as a visit to another thread.
constexpr std::size_t longest_converted_in_place = 32 * 1024;

}  // namespace

std::optional<Conversion> Conversion::plan(const GetRequest& request, const Assembled& assembled,
                                           std::int32_t own_ccsid) {
    const std::uint64_t prefix = prefix_length(request, assembled.descriptor);
    if (request.buffer_length <= prefix) {
        return std::nullopt;
    }
    const std::uint64_t room = request.buffer_length - prefix;
    const convert::Form target{request.ccsid == MQCCSI_Q_MGR ? own_ccsid : request.ccsid,
                               request.encoding};
    // As on IBM MQ, the stored length decides whether the message leaves the queue. So one that
    // fitted is never cut for having grown: it is better to have all of it unconverted.
    if (assembled.length <= room) {
        return Conversion{target, std::min<std::uint64_t>(room, longest_logical_message - prefix)};
    }
    if (request.options.has(MQGMO_ACCEPT_TRUNCATED_MSG)) {
        return Conversion{target, longest_logical_message - prefix};
    }
    return std::nullopt;
}

bool Conversion::is_slow(const Assembled& assembled) const {
    return assembled.length > longest_converted_in_place &&
           convert::is_needed(message::Representation::of(assembled.descriptor),
                              assembled.data.view(), target_);
}

void Conversion::apply(Assembled& assembled) const {
    convert::Converted converted = convert::convert_message(
        message::Representation::of(assembled.descriptor), assembled.data, target_, limit_);
    converted.representation.apply_to(assembled.descriptor);
    assembled.data = std::move(converted.data);
    assembled.length = static_cast<std::uint32_t>(assembled.data.size());
    assembled.warning = assembled.warning == Reason::none ? converted.warning : assembled.warning;
}

}  // namespace quoin::engine
