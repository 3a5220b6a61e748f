// uses: admin
// Any bytes on the command queue become a command that can be validated, or else a refusal. Either
// way the replies are in sequence, and decode again. The first byte chooses the byte order and
// CCSID.
#include <array>
#include <cstdint>

#include "admin/pcf/order.hpp"
#include "admin/validate.hpp"
#include "base/invariant.hpp"

namespace {

using namespace quoin;

void check(const admin::pcf::Replies& replies, const message::Representation& form) {
    invariant(!replies.empty(), "every command is answered");
    std::int32_t number = 0;
    for (const message::pcf::Message& reply : replies) {
        invariant(reply.header.sequence_number == ++number &&
                      (reply.header.control == MQCFC_LAST) == (&reply == &replies.back()),
                  "replies are numbered, and only the last says that it is");
        const auto [sent_form, data] = admin::pcf::encode_reply(reply, form);
        const auto decoded = message::pcf::decode(data.view(), sent_form.encoding);
        invariant(decoded && decoded->header == reply.header, "a reply can be read");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) {
        return 0;
    }
    constexpr std::array ccsids{1208, 819, 500, 1200};
    const message::Representation form{message::Format{MQFMT_ADMIN}, ccsids.at(data[0] / 2 % 4),
                                       data[0] % 2 == 0 ? MQENC_NATIVE : MQENC_NORMAL};
    const auto order = admin::pcf::read_order(
        form, SharedBytes::copy_of(std::as_bytes(std::span{data, size}.subspan(1))));
    if (!order) {
        check(order.error().replies, form);
        return 0;
    }
    const auto report = admin::validate(order->request.command).map([] { return admin::Shown{}; });
    check(admin::pcf::answer_to(*order, report, "QM1").replies, form);
    return 0;
}
