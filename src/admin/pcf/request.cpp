#include "admin/pcf/request.hpp"

#include <utility>

#include "admin/pcf/object_types.hpp"
#include "admin/pcf/readers.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Family;

std::optional<Fault> check_header(const message::pcf::Header& header) {
    if (header.type != MQCFT_COMMAND && header.type != MQCFT_COMMAND_XR) {
        return Fault{MQRCCF_CFH_TYPE_ERROR};
    }
    if (header.sequence_number != 1) {
        return Fault{MQRCCF_CFH_MSG_SEQ_NUMBER_ERR};
    }
    if (header.control != MQCFC_LAST) {
        return Fault{MQRCCF_CFH_CONTROL_ERROR};
    }
    if (header.command == MQCMD_NONE) {
        return Fault{MQRCCF_CFH_COMMAND_ERROR};
    }
    return std::nullopt;
}

std::optional<Request> read(std::int32_t number, Parameters& parameters) {
    if (number == MQCMD_ESCAPE) {
        parameters.require(MQIACF_ESCAPE_TYPE);
        parameters.take_choice(MQIACF_ESCAPE_TYPE, {MQET_MQSC}, MQRCCF_ESCAPE_TYPE_ERROR);
        return Request{.shape = Shape::text, .mqsc = parameters.require_text(MQCACF_ESCAPE_TEXT)};
    }
    if (number == MQCMD_RESET_Q_STATS) {
        return Request{Display{take_subject(objects::Kind::local_queue, MQCA_Q_NAME, parameters)},
                       Shape::statistics};
    }
    for (const auto reader :
         {read_status_inquiry, read_control_command, read_cluster_command, read_security_command}) {
        if (std::optional<Command> command = reader(number, parameters)) {
            return Request{std::move(*command)};
        }
    }
    return read_object_command(number, parameters);
}

struct Numbering {
    static ObjectType::Commands commands_for(const Subject& subject) {
        const ObjectType* type = object_type_of(subject.family);
        return type != nullptr
                   ? type->commands
                   : ObjectType::Commands{.inquire = status_inquiry_for(subject.family)};
    }

    template <typename Other>
    std::int32_t operator()(const Other& /*command*/) const {
        return MQCMD_NONE;
    }
    std::int32_t operator()(const Define& define) const {
        const ObjectType::Commands commands = commands_for(define.subject);
        return define.like ? commands.copy : commands.create;
    }
    std::int32_t operator()(const Alter& alter) const { return commands_for(alter.subject).change; }
    std::int32_t operator()(const Delete& deletion) const {
        return commands_for(deletion.subject).remove;
    }
    std::int32_t operator()(const Display& display) const {
        return display.subject.family == Family::cluster_member
                   ? MQCMD_INQUIRE_CLUSTER_Q_MGR
                   : commands_for(display.subject).inquire;
    }
    std::int32_t operator()(const Clear& clear) const {
        return clear.subject.family == Family::queue ? MQCMD_CLEAR_Q : MQCMD_CLEAR_TOPIC_STRING;
    }
    std::int32_t operator()(const Control& control) const { return number_of_control(control); }
    std::int32_t operator()(const TendCluster& command) const { return number_of_tending(command); }
    std::int32_t operator()(const Maintain& maintain) const {
        if (maintain.task == Maintain::Task::start_channel_initiator) {
            return MQCMD_START_CHANNEL_INIT;
        }
        return maintain.task == Maintain::Task::reset_statistics ? MQCMD_RESET_Q_MGR
                                                                 : MQCMD_REFRESH_Q_MGR;
    }
    std::int32_t operator()(const Ping& /*command*/) const { return MQCMD_PING_Q_MGR; }
    std::int32_t operator()(const RefreshSecurity& /*command*/) const {
        return MQCMD_REFRESH_SECURITY;
    }
    std::int32_t operator()(const AuthorityCommand& command) const {
        return std::visit(*this, command);
    }
    std::int32_t operator()(const SetAuthority& /*command*/) const { return MQCMD_SET_AUTH_REC; }
    std::int32_t operator()(const DeleteAuthority& /*command*/) const {
        return MQCMD_DELETE_AUTH_REC;
    }
    std::int32_t operator()(const DisplayAuthorityRecords& /*command*/) const {
        return MQCMD_INQUIRE_AUTH_RECS;
    }
    std::int32_t operator()(const DisplayEntityAuthority& /*command*/) const {
        return MQCMD_INQUIRE_ENTITY_AUTH;
    }
    std::int32_t operator()(const DisplayAuthorityService& /*command*/) const {
        return MQCMD_INQUIRE_AUTH_SERVICE;
    }
    std::int32_t operator()(const SetChannelRule& /*command*/) const {
        return MQCMD_SET_CHLAUTH_REC;
    }
    std::int32_t operator()(const DisplayChannelRules& /*command*/) const {
        return MQCMD_INQUIRE_CHLAUTH_RECS;
    }
    std::int32_t operator()(const CheckChannelRules& /*command*/) const {
        return MQCMD_INQUIRE_CHLAUTH_RECS;
    }
};

}  // namespace

tl::expected<Request, Fault> translate(const Message& message) {
    if (const std::optional<Fault> fault = check_header(message.header)) {
        return tl::unexpected{*fault};
    }
    Parameters parameters{message.parameters};
    std::optional<Request> request = read(message.header.command, parameters);
    if (!request) {
        return tl::unexpected{Fault{MQRCCF_CFH_COMMAND_ERROR}};
    }
    if (const std::optional<Fault> fault = parameters.finish()) {
        return tl::unexpected{*fault};
    }
    return std::move(*request);
}

std::int32_t number_of(const Command& command) {
    const std::int32_t number = std::visit(Numbering{}, command);
    return number == MQCMD_NONE ? MQCMD_ESCAPE : number;
}

}  // namespace quoin::admin::pcf
