#include "admin/pcf/order.hpp"

#include <utility>

#include <fmt/core.h>

#include "admin/authorization.hpp"
#include "admin/mqsc/parser.hpp"
#include "admin/mqsc/responses.hpp"
#include "admin/pcf/statistics.hpp"
#include "admin/pcf/values.hpp"
#include "admin/pcf/wording.hpp"
#include "convert/conversion.hpp"

namespace quoin::admin::pcf {
namespace {

using message::Representation;

constexpr message::Format admin_format{MQFMT_ADMIN};
constexpr convert::Form own_form{utf8_ccsid, MQENC_NATIVE};
/// No character takes more than four bytes.
constexpr std::size_t growth_in_conversion = 4;

tl::unexpected<Answer> refused(std::int32_t number, const Fault& fault,
                               std::string_view explanation = {}) {
    return tl::unexpected{refusal_of(number, fault, explanation)};
}

/// The first fields of the header, as far as the data has them.
struct Opening {
    std::int32_t length = MQCFH_STRUC_LENGTH;
    std::int32_t version = MQCFH_VERSION_1;
    std::int32_t command = MQCMD_NONE;

    static Opening of(ByteView data, std::int32_t encoding) {
        if (data.size() < MQCFH_STRUC_LENGTH) {
            return {};
        }
        const auto field = [&](std::size_t offset) {
            std::uint32_t number = 0;
            copy_bytes(data.subspan(offset, sizeof number),
                       std::as_writable_bytes(std::span{&number, 1}));
            return static_cast<std::int32_t>(
                message::is_big_endian(encoding) ? __builtin_bswap32(number) : number);
        };
        return {field(offsetof(MQCFH, StrucLength)), field(offsetof(MQCFH, Version)),
                field(offsetof(MQCFH, Command))};
    }

    /// For data that could not be decoded.
    [[nodiscard]] std::int32_t reason() const {
        if (length != MQCFH_STRUC_LENGTH) {
            return MQRCCF_CFH_LENGTH_ERROR;
        }
        return version < MQCFH_VERSION_1 || version > MQCFH_CURRENT_VERSION
                   ? MQRCCF_CFH_VERSION_ERROR
                   : MQRCCF_MSG_LENGTH_ERROR;
    }
};

tl::expected<Message, Answer> read_message(const Representation& form, const SharedBytes& data) {
    if (form.format != admin_format) {
        return refused(MQCMD_NONE, {MQRCCF_MD_FORMAT_ERROR}, "its Format must be MQFMT_ADMIN");
    }
    if (!convert::Form{form.ccsid, form.encoding}.has_byte_order()) {
        return refused(MQCMD_NONE, {MQRCCF_ENCODING_ERROR});
    }
    const convert::Converted converted =
        convert::convert_message(form, data, own_form, growth_in_conversion * longest_command);
    Result<Message> message =
        message::pcf::decode(converted.data.view(), converted.representation.encoding);
    if (!message) {
        const Opening opening = Opening::of(data.view(), form.encoding);
        return refused(opening.command, {opening.reason()}, message.error().message);
    }
    if (converted.warning != Reason::none) {
        return refused(message->header.command, {MQRCCF_CCSID_ERROR},
                       fmt::format("converting it gives {}", name_of(converted.warning)));
    }
    return std::move(*message);
}

bool only_inquires(const Command& command) {
    const auto* about_authority = std::get_if<AuthorityCommand>(&command);
    if (about_authority != nullptr) {
        return !std::holds_alternative<SetAuthority>(*about_authority) &&
               !std::holds_alternative<DeleteAuthority>(*about_authority);
    }
    return std::holds_alternative<Display>(command) || std::holds_alternative<Ping>(command) ||
           std::holds_alternative<ExplainTriggering>(command) ||
           std::holds_alternative<ExplainRoute>(command) ||
           std::holds_alternative<DisplayChannelRules>(command) ||
           std::holds_alternative<CheckChannelRules>(command);
}

tl::expected<Order, Answer> order_for_text(Request request) {
    auto command = mqsc::parse(request.mqsc);
    if (!command) {
        // Beyond a slip, nobody can tell which text is a secret. The response quotes up to there.
        const std::string response = mqsc::respond_to(command.error(), request.mqsc).text;
        return tl::unexpected{
            Answer{replies_to_faulty_text(response), "a faulty command: " + response}};
    }
    request.command = std::move(*command);
    std::string words = only_inquires(request.command) ? "" : without_secrets(request.mqsc);
    return Order{MQCMD_ESCAPE, std::move(request), std::move(words)};
}

}  // namespace

tl::expected<Order, Answer> read_order(const Representation& form, const SharedBytes& data) {
    return read_message(form, data).and_then([](const Message& message) {
        const std::int32_t number = message.header.command;
        return translate(message)
            .map_error([&](const Fault& fault) { return refusal_of(number, fault); })
            .and_then([&](Request request) -> tl::expected<Order, Answer> {
                if (request.shape == Shape::text) {
                    return order_for_text(std::move(request));
                }
                // Monitors reset statistics every few seconds, so that counts as an inquiry.
                std::string words = only_inquires(request.command) ? "" : in_words(message);
                return Order{number, std::move(request), std::move(words)};
            });
    });
}

void carry_out(const Context& context, const Order& order, Callback<Attempt<Shown>> done) {
    const Command& command = order.request.command;
    if (order.request.shape == Shape::statistics) {
        reset_statistics(context, std::get<Display>(command), std::move(done));
    } else if (order.request.shape != Shape::names || !std::get<Display>(command).filters.empty()) {
        execute(context, command, std::move(done));
    } else if (const Attempt<void> allowed = authorize(context, command); !allowed) {
        done(failure_of(allowed));
    } else {
        // As in IBM MQ, a list of names needs no authority on the objects in it.
        execute({context.queue_manager, context.host}, command, std::move(done));
    }
}

Answer answer_to(const Order& order, const Attempt<Shown>& report, std::string_view queue_manager) {
    Answer answer{replies_to(order.number, order.request, report, queue_manager), {}};
    if (!order.words.empty()) {
        const Response response = report ? mqsc::respond_to(order.request.command, *report)
                                         : mqsc::respond_to(report.error());
        answer.account = order.words + ": " + response.text;
    }
    return answer;
}

Answer refusal_of(std::int32_t number, const Fault& fault, std::string_view explanation) {
    return {replies_to(number, fault),
            fmt::format("{}, which was refused with {}{}{}",
                        number == MQCMD_NONE ? "a faulty command" : command_name(number),
                        in_words(fault), explanation.empty() ? "" : ": ", explanation)};
}

Encoded encode_reply(const Message& reply, const Representation& wanted) {
    const Representation own{admin_format, own_form.ccsid, own_form.encoding};
    const SharedBytes data{message::pcf::encode(reply)};
    // Nobody reads PCF whose names have two bytes for each letter.
    const std::int32_t ccsid = message::is_utf16(wanted.ccsid) ? utf8_ccsid : wanted.ccsid;
    for (const convert::Form form :
         {convert::Form{ccsid, wanted.encoding}, {utf8_ccsid, wanted.encoding}}) {
        convert::Converted converted =
            convert::convert_message(own, data, form, growth_in_conversion * data.size());
        if (converted.warning == Reason::none) {
            return {converted.representation, std::move(converted.data)};
        }
    }
    return {own, data};
}

}  // namespace quoin::admin::pcf
