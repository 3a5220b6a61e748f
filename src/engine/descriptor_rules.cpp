#include "engine/descriptor_rules.hpp"

#include <array>

#include <fmt/core.h>

namespace quoin::engine {
namespace {

constexpr std::int32_t reports_to_send =
    MQRO_EXCEPTION | MQRO_EXPIRATION | MQRO_COA | MQRO_COD | MQRO_PAN | MQRO_NAN | MQRO_ACTIVITY;

constexpr std::int32_t known_flags = MQMF_SEGMENTATION_ALLOWED | MQMF_SEGMENT | MQMF_LAST_SEGMENT |
                                     MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP;

tl::unexpected<Refusal> bad_field(Reason reason, std::string_view field, std::int32_t value,
                                  std::string_view rule) {
    return refuse(reason, fmt::format("the descriptor's {} is {}, and {}", field, value, rule));
}

/// Two digits for each of four numbers.
ShortText<8> digits(unsigned first, unsigned second, unsigned third, unsigned fourth) {
    std::array<char, 8> text{};
    std::size_t next = 0;
    for (const unsigned number : {first, second, third, fourth}) {
        text.at(next++) = static_cast<char>('0' + (number / 10 % 10));
        text.at(next++) = static_cast<char>('0' + (number % 10));
    }
    return ShortText<8>{{text.data(), text.size()}};
}

message::IdentityContext default_identity(const Application& application, const Handle& handle) {
    return {.user = handle.alternate_user.value_or(application.user),
            .accounting_token = application.accounting_token};
}

/// Each open option also allows whatever a weaker one does.
Outcome<void> check_context_authority(const Handle& handle, PutOptions options) {
    if (options.has(MQPMO_SET_ALL_CONTEXT)) {
        return handle.require(MQOO_SET_ALL_CONTEXT, "MQOO_SET_ALL_CONTEXT",
                              Reason::not_open_for_set_all);
    }
    if (options.has(MQPMO_SET_IDENTITY_CONTEXT)) {
        return handle.require(MQOO_SET_IDENTITY_CONTEXT | MQOO_SET_ALL_CONTEXT,
                              "MQOO_SET_IDENTITY_CONTEXT", Reason::not_open_for_set_ident);
    }
    if (options.has(MQPMO_PASS_ALL_CONTEXT)) {
        return handle.require(MQOO_PASS_ALL_CONTEXT | MQOO_SET_ALL_CONTEXT, "MQOO_PASS_ALL_CONTEXT",
                              Reason::not_open_for_pass_all);
    }
    if (options.has(MQPMO_PASS_IDENTITY_CONTEXT)) {
        return handle.require(MQOO_PASS_IDENTITY_CONTEXT | MQOO_PASS_ALL_CONTEXT |
                                  MQOO_SET_IDENTITY_CONTEXT | MQOO_SET_ALL_CONTEXT,
                              "MQOO_PASS_IDENTITY_CONTEXT", Reason::not_open_for_pass_ident);
    }
    return {};
}

Outcome<const SavedContext*> saved_context(const ConnectionState& connection, HandleId id) {
    const Outcome<Handle*> source = connection.handles.find(id);
    if (!source || !(*source)->options().has(MQOO_SAVE_ALL_CONTEXT)) {
        return refuse(Reason::context_handle_error,
                      "the put's Context is not a handle opened with MQOO_SAVE_ALL_CONTEXT");
    }
    if (!(*source)->context) {
        return refuse(Reason::context_not_available,
                      "the put's Context handle has got no message, or has browsed since");
    }
    return &*(*source)->context;
}

message::OriginContext default_origin(const Application& application, WallTime now) {
    const CalendarTime time = calendar_time(now);
    const auto year = static_cast<unsigned>(time.year);
    return {.application_type = application.type,
            .application_name = application.name,
            .date = digits(year / 100, year, time.month, time.day),
            .time = digits(time.hour, time.minute, time.second, time.hundredth)};
}

}  // namespace

message::OriginContext own_origin(const Core& core, WallTime now) {
    return default_origin({.name = ApplicationName{core.name.view()}, .type = MQAT_QMGR}, now);
}

Outcome<void> check_storable(const message::Descriptor& descriptor) {
    const auto persistence = static_cast<std::int32_t>(descriptor.persistence);
    if (!is_valid_expiry(descriptor.expiry)) {
        return bad_field(Reason::expiry_error, "Expiry", descriptor.expiry,
                         "must be MQEI_UNLIMITED or from 1 to 999999999 tenths of a second");
    }
    if (descriptor.priority < MQPRI_PRIORITY_AS_Q_DEF) {
        return bad_field(Reason::priority_error, "Priority", descriptor.priority,
                         "must be MQPRI_PRIORITY_AS_Q_DEF or from 0 to 9");
    }
    if (persistence < MQPER_NOT_PERSISTENT || persistence > MQPER_PERSISTENCE_AS_Q_DEF) {
        return bad_field(Reason::persistence_error, "Persistence", persistence,
                         "must be one of the MQPER_ values 0, 1 and 2");
    }
    return {};
}

Outcome<void> check_descriptor(const message::Descriptor& descriptor) {
    if ((descriptor.report & MQRO_REJECT_UNSUP_MASK) != 0) {
        return bad_field(Reason::report_options_error, "Report", descriptor.report,
                         "has an option that does not exist");
    }
    if (descriptor.type < MQMT_SYSTEM_FIRST || descriptor.type > MQMT_APPL_LAST) {
        return bad_field(Reason::msg_type_error, "MsgType", descriptor.type,
                         "must be from 1 to 999999999");
    }
    if (Outcome<void> storable = check_storable(descriptor); !storable) {
        return storable;
    }
    if (descriptor.feedback < MQFB_NONE || descriptor.feedback > MQFB_APPL_LAST) {
        return bad_field(Reason::feedback_error, "Feedback", descriptor.feedback,
                         "must be from 0 to 999999999");
    }
    if ((descriptor.group.flags & MQMF_REJECT_UNSUP_MASK & ~known_flags) != 0) {
        return bad_field(Reason::msg_flags_error, "MsgFlags", descriptor.group.flags,
                         "has a flag that does not exist");
    }
    if (descriptor.reply_queue.empty() &&
        (descriptor.type == MQMT_REQUEST || (descriptor.report & reports_to_send) != 0)) {
        return refuse(Reason::missing_reply_to_q,
                      "a request, or a message that asks for a report, needs a ReplyToQ");
    }
    return {};
}

Outcome<void> apply_context(const ConnectionState& connection, const Handle& handle,
                            PutRequest& request, WallTime now) {
    const PutOptions options = request.options;
    message::Descriptor& descriptor = request.descriptor;
    Outcome<void> allowed = check_context_authority(handle, options);
    if (!allowed || options.has(MQPMO_SET_ALL_CONTEXT)) {
        return allowed;
    }
    if (options.has(MQPMO_NO_CONTEXT)) {
        descriptor.identity = {};
        descriptor.origin = {};
        return {};
    }
    descriptor.origin = default_origin(connection.application, now);
    if (options.has(MQPMO_PASS_IDENTITY_CONTEXT | MQPMO_PASS_ALL_CONTEXT)) {
        return saved_context(connection, request.context).map([&](const SavedContext* saved) {
            descriptor.identity = saved->identity;
            if (options.has(MQPMO_PASS_ALL_CONTEXT)) {
                descriptor.origin = saved->origin;
            }
        });
    }
    if (!options.has(MQPMO_SET_IDENTITY_CONTEXT)) {
        descriptor.identity = default_identity(connection.application, handle);
    }
    return {};
}

}  // namespace quoin::engine
