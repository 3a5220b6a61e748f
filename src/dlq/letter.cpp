#include "dlq/letter.hpp"

#include <cstddef>
#include <span>

#include <fmt/core.h>

namespace quoin::dlq {
namespace {

std::string text_in(std::span<const char> field) {
    return std::string{unpadded({field.data(), field.size()})};
}

std::string name_at(ByteView header, std::size_t offset) {
    return text_in(message::header_text(header, offset, MQ_OBJECT_NAME_LENGTH));
}

}  // namespace

Result<message::Representation> behind_header(const MQMD& descriptor, ByteView data) {
    const message::Representation own{message::Format{text_in(descriptor.Format)},
                                      descriptor.CodedCharSetId, descriptor.Encoding};
    if (own.format != message::Format{MQFMT_DEAD_LETTER_HEADER}) {
        return fail(fmt::format("its format is '{}', not MQDEAD", own.format.view()));
    }
    const auto header = message::read_header(own, data).value_or(std::nullopt);
    if (!header) {
        return fail(
            fmt::format("it has {} bytes, and an MQDLH has {}", data.size(), sizeof(MQDLH)));
    }
    if (message::header_text(data, 0, sizeof(MQCHAR4)) != MQDLH_STRUC_ID) {
        return fail("its StrucId is not DLH");
    }
    if (message::integer_at(data, offsetof(MQDLH, Version), own.encoding) != MQDLH_VERSION_1) {
        return fail("its Version, in the byte order that the MQMD gives, is not 1");
    }
    return header->next;
}

Result<Letter> read_letter(const MQMD& descriptor, ByteView data) {
    return behind_header(descriptor, data).map([&](const message::Representation& next) {
        return Letter{
            .application_data = text_in(descriptor.ApplIdentityData),
            .application_name = text_in(descriptor.PutApplName),
            .reply_queue = text_in(descriptor.ReplyToQ),
            .reply_queue_manager = text_in(descriptor.ReplyToQMgr),
            .user = text_in(descriptor.UserIdentifier),
            .application_type = descriptor.PutApplType,
            .feedback = descriptor.Feedback,
            .type = descriptor.MsgType,
            .persistence = descriptor.Persistence,
            .destination_queue = name_at(data, offsetof(MQDLH, DestQName)),
            .destination_queue_manager = name_at(data, offsetof(MQDLH, DestQMgrName)),
            .format = std::string{next.format.view()},
            .reason = static_cast<std::int32_t>(
                message::integer_at(data, offsetof(MQDLH, Reason), descriptor.Encoding)),
        };
    });
}

}  // namespace quoin::dlq
