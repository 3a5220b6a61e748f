// `amqsbcg` and `amqsbcgc`: print each message's descriptor and data, and leave it on its queue.
#include <array>

#include <fmt/args.h>
#include <fmt/core.h>

#include "cli/messaging/display.hpp"
#include "cli/samples/sample.hpp"
#include "cli/subcommands.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::cli {
namespace {

/// By the number on the command line. For 1, the properties are then taken out and listed.
constexpr std::array<MQLONG, 5> property_options{
    MQGMO_PROPERTIES_AS_Q_DEF, MQGMO_PROPERTIES_FORCE_MQRFH2, MQGMO_NO_PROPERTIES,
    MQGMO_PROPERTIES_FORCE_MQRFH2, MQGMO_PROPERTIES_COMPATIBILITY};
constexpr std::int64_t lists_properties = 1;

/// Scripts depend on every blank of it.
constexpr std::string_view descriptor_layout =
    "****Message descriptor****\n\n"
    "  StrucId  : 'MD  '  Version : {Version}\n"
    "  Report   : {Report}  MsgType : {MsgType}\n"
    "  Expiry   : {Expiry}  Feedback : {Feedback}\n"
    "  Encoding : {Encoding}  CodedCharSetId : {CodedCharSetId}\n"
    "  Format : '{Format}'\n"
    "  Priority : {Priority}  Persistence : {Persistence}\n"
    "  MsgId : X'{MsgId}'\n"
    "  CorrelId : X'{CorrelId}'\n"
    "  BackoutCount : {BackoutCount}\n"
    "  ReplyToQ       : '{ReplyToQ}'\n"
    "  ReplyToQMgr    : '{ReplyToQMgr}'\n"
    "  ** Identity Context\n"
    "  UserIdentifier : '{UserIdentifier}'\n"
    "  AccountingToken : \n"
    "   X'{AccountingToken}'\n"
    "  ApplIdentityData : '{ApplIdentityData}'\n"
    "  ** Origin Context\n"
    "  PutApplType    : '{PutApplType}'\n"
    "  PutApplName    : '{PutApplName}'\n"
    "  PutDate  : '{PutDate}'    PutTime  : '{PutTime}'\n"
    "  ApplOriginData : '{ApplOriginData}'\n\n"
    "  GroupId : X'{GroupId}'\n"
    "  MsgSeqNumber   : '{MsgSeqNumber}'\n"
    "  Offset         : '{Offset}'\n"
    "  MsgFlags       : '{MsgFlags}'\n"
    "  OriginalLength : '{OriginalLength}'\n";

std::string descriptor_text(const MQMD& descriptor) {
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (const message::MqmdField& field : message::mqmd_fields()) {
        values.push_back(fmt::arg(field.name.data(), spell_field(field, descriptor)));
    }
    return fmt::vformat(descriptor_layout, values);
}

std::string properties_text(const message::PropertySet& properties) {
    std::string text = " \n****Message properties****\n\n";
    for (const message::Property& property : properties) {
        text += fmt::format("  {} : {}\n", spell_name(property), spell_value(property.value));
    }
    return properties.empty() ? text + "  None\n" : text;
}

std::string data_text(std::string_view data) {
    constexpr std::size_t gap_before_characters = 11;
    return fmt::format(" \n****   Message      ****\n \n length - {0} of {0} bytes\n \n{1}",
                       data.size(), hexadecimal_lines(data, gap_before_characters));
}

std::string with_listed_properties(const Message& message) {
    MQMD descriptor = message.descriptor;
    const Bytes data = without_properties(descriptor, message.body);
    return descriptor_text(descriptor) + properties_text(Content{message}.properties()) +
           data_text(text_of(data));
}

class BrowseSample final : public Sample {
public:
    explicit BrowseSample(std::string_view name) : Sample(name) {}

    Usage usage() override {
        return usage_with(
            "Print messages in full, and leave them",
            {{"PROPERTIES", Number{&property_choice_, 0, property_options.size() - 1},
              "0 as PROPCTL says, 1 listed, 2 none, 3 in an MQRFH2, 4 as COMPAT"}},
            "If it cannot connect or open, the exit code is the reason code's low byte.");
    }

private:
    [[nodiscard]] std::string_view greeting() const override {
        return "\nAMQSBCG0 - starts here\n**********************\n";
    }

    [[nodiscard]] std::string failure_line(std::string_view verb, int reason) const override {
        return fmt::format(" {} failed with CompCode:{}, Reason:{}\n", verb, MQCC_FAILED, reason);
    }

    int use(const Session& session) override {
        print(fmt::format(" \n MQOPEN - '{}'\n", queue_name()));
        auto queue = open(session, queue_descriptor(queue_name()), MQOO_BROWSE);
        if (!queue) {
            return exit_code_for(queue.error());
        }
        const MQLONG options = property_options.at(property_choice_.value_or(0));
        MessageReader reader{*queue, MQGMO_BROWSE_NEXT | options};
        for (std::int64_t number = 1; show_next(reader, number); ++number) {
        }
        print(" MQCLOSE\n");
        close(*queue);
        print(" MQDISC\n");
        return 0;
    }

    /// Says whether to go on.
    bool show_next(MessageReader& reader, std::int64_t number) {
        const auto next = reader.get();
        if (!next) {
            report(fmt::format("MQGET {},", number), next.error());
            return false;
        }
        if (!*next) {
            print("\n \n \n No more messages \n");
            return false;
        }
        const Message& message = **next;
        return print(fmt::format(" \n \n MQGET of message number {}, CompCode:0 Reason:0\n",
                                 number)) &&
               print(property_choice_ == lists_properties
                         ? with_listed_properties(message)
                         : descriptor_text(message.descriptor) + data_text(message.body));
    }

    std::optional<std::int64_t> property_choice_;
};

}  // namespace

std::unique_ptr<Subcommand> make_amqsbcg() {
    return std::make_unique<BrowseSample>("amqsbcg");
}

std::unique_ptr<Subcommand> make_amqsbcgc() {
    return std::make_unique<BrowseSample>("amqsbcgc");
}

}  // namespace quoin::cli
