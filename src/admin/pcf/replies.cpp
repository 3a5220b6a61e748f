#include "admin/pcf/replies.hpp"

#include <algorithm>
#include <utility>

#include "admin/mqsc/responses.hpp"
#include "admin/pcf/object_types.hpp"
#include "admin/pcf/values.hpp"

namespace quoin::admin::pcf {
namespace {

using objects::Family;
using Fields = std::vector<Parameter>;

class Sequence {
public:
    explicit Sequence(std::int32_t number) : number_(number) {}

    void add(Fields fields, std::int32_t reason = MQRC_NONE) {
        const message::pcf::Header header{
            .type = MQCFT_RESPONSE,
            .version = message::pcf::version_needed(fields),
            .command = number_,
            .sequence_number = static_cast<std::int32_t>(replies_.size()) + 1,
            .control = MQCFC_NOT_LAST,
            .completion = reason == MQRC_NONE ? MQCC_OK : MQCC_FAILED,
            .reason = reason};
        replies_.push_back({header, std::move(fields)});
        has_failed_ = has_failed_ || reason != MQRC_NONE;
    }

    void add(const Fault& fault) {
        add(fault.parameter ? Fields{{MQIACF_PARAMETER_ID, *fault.parameter}} : Fields{},
            fault.reason);
    }

    void add_text(std::string_view text, std::int32_t reason = MQRC_NONE) {
        add({{MQIACF_ESCAPE_TYPE, MQET_MQSC}, text_parameter(MQCACF_ESCAPE_TEXT, text)}, reason);
    }

    Replies finish() {
        if (has_failed_ || replies_.empty()) {
            add({}, has_failed_ ? MQRCCF_COMMAND_FAILED : MQRC_NONE);
        }
        replies_.back().header.control = MQCFC_LAST;
        return std::move(replies_);
    }

private:
    std::int32_t number_;
    Replies replies_;
    bool has_failed_ = false;
};

const objects::Value* value_in(const ShownObject& object, Selector selector) {
    const auto found = std::ranges::find(
        object, selector, [](const ShownAttribute& shown) { return shown.attribute->selector; });
    return found == object.end() ? nullptr : &found->value;
}

/// The records of status hold these as MQSC shows them, which is not as PCF's bytes.
bool is_only_for_mqsc(const objects::Attribute& attribute) {
    return attribute.selector >= MQBA_FIRST && attribute.type != objects::Type::hexadecimal;
}

/// A tool that was written for IBM MQ sees Quoin's own attributes only if it names them.
bool is_unasked_for(const objects::Attribute& attribute, const Display* display) {
    return objects::is_quoins_own(attribute) &&
           (display == nullptr || std::ranges::count(display->attributes, attribute.selector) == 0);
}

Fields fields_of(const ShownObject& object, const Display* display, Fields fields = {}) {
    for (const auto& [attribute, value] : object) {
        if (!is_only_for_mqsc(*attribute) && !is_unasked_for(*attribute, display)) {
            fields.push_back(as_parameter(*attribute, value));
        }
    }
    return fields;
}

bool is_about_connections(const Command& command) {
    const auto* display = std::get_if<Display>(&command);
    return display != nullptr && display->subject.family == Family::connection;
}

bool is_connection(const ShownObject& record) {
    return record.front().attribute->selector == MQBACF_CONNECTION_ID;
}

/// Each handle has a reply of its own, which says whose it is.
void add_connections(Sequence& sequence, const Display& display, const Shown& shown) {
    Parameter identifier;
    for (ShownObject record : shown.objects) {
        const bool is_handle = !is_connection(record);
        if (!is_handle) {
            const std::string digits =
                std::get<std::string>(*value_in(record, MQBACF_GENERIC_CONNECTION_ID)) +
                std::get<std::string>(record.front().value);
            identifier = {MQBACF_CONNECTION_ID, bytes_from(digits, MQ_CONNECTION_ID_LENGTH)};
            std::erase_if(record, [](const ShownAttribute& each) {
                return each.attribute->selector == MQIACF_CONN_INFO_TYPE;
            });
        }
        if (is_handle || display.subject.kind != objects::Kind::connection_handle) {
            const Parameter type{MQIACF_CONN_INFO_TYPE,
                                 is_handle ? MQIACF_CONN_INFO_HANDLE : MQIACF_CONN_INFO_CONN};
            sequence.add(fields_of(record, &display, {identifier, type}));
        }
    }
}

void add_objects(Sequence& sequence, const Command& command, const Shown& shown,
                 std::string_view queue_manager) {
    if (is_about_connections(command)) {
        add_connections(sequence, std::get<Display>(command), shown);
        return;
    }
    for (const ShownObject& object : shown.objects) {
        Fields first;
        if (value_in(object, MQIACF_OBJECT_TYPE) != nullptr) {
            first.push_back(text_parameter(MQCA_Q_MGR_NAME, queue_manager, MQ_Q_MGR_NAME_LENGTH));
        }
        sequence.add(fields_of(object, std::get_if<Display>(&command), std::move(first)));
    }
    if (shown.channel_user) {
        sequence.add(
            {text_parameter(MQCACH_MCA_USER_ID, *shown.channel_user, MQ_MCA_USER_ID_LENGTH)});
    }
}

Fields names_in(const Shown& shown, const ObjectType& type) {
    const std::size_t width = objects::attributes_of(type.kind).front().length;
    message::pcf::TextList names{.ccsid = utf8_ccsid};
    std::vector<std::int32_t> subtypes;
    for (const ShownObject& object : shown.objects) {
        names.strings.push_back(std::get<std::string>(object.front().value));
        names.strings.back().resize(width, ' ');
        if (const objects::Value* subtype = value_in(object, type.subtype)) {
            subtypes.push_back(std::get<std::int32_t>(*subtype));
        }
    }
    Fields fields{{type.names, std::move(names)}};
    if (type.subtypes != 0) {
        fields.push_back({type.subtypes, std::move(subtypes)});
    }
    return fields;
}

/// A reply for each object, so that none is too long for the queue that it goes to.
void add_texts(Sequence& sequence, const Command& command, Shown shown) {
    const std::vector<ShownObject> objects = std::exchange(shown.objects, {});
    shown.withheld.clear();
    for (auto first = objects.begin(); first != objects.end();) {
        const auto next = is_about_connections(command)
                              ? std::find_if(first + 1, objects.end(), is_connection)
                              : first + 1;
        shown.objects.assign(std::exchange(first, next), next);
        sequence.add_text(mqsc::respond_to(command, shown).text);
    }
}

Replies replies_in_text(const Command& command, const Attempt<Shown>& report) {
    Sequence sequence{number_of(command)};
    const auto add_failure = [&](const Failure& failure) {
        sequence.add_text(mqsc::respond_to(failure).text, fault_of(command, failure).reason);
    };
    if (!report) {
        add_failure(report.error());
    } else if (report->objects.empty() && report->withheld.empty()) {
        sequence.add_text(mqsc::respond_to(command, *report).text);
    } else {
        add_texts(sequence, command, *report);
        std::ranges::for_each(report->withheld, add_failure);
    }
    return sequence.finish();
}

}  // namespace

Replies replies_to(std::int32_t number, const Request& request, const Attempt<Shown>& report,
                   std::string_view queue_manager) {
    const Command& command = request.command;
    if (request.shape == Shape::text) {
        return replies_in_text(command, report);
    }
    Sequence sequence{number};
    if (request.shape == Shape::names && (report || report.error().cause == Cause::not_found)) {
        sequence.add(names_in(report.value_or(Shown{}),
                              *object_type_of(std::get<Display>(command).subject.family)));
    } else if (!report) {
        sequence.add(fault_of(command, report.error()));
    } else {
        add_objects(sequence, command, *report, queue_manager);
        for (const Failure& failure : report->withheld) {
            sequence.add(fault_of(command, failure));
        }
    }
    return sequence.finish();
}

Replies replies_to(std::int32_t number, const Fault& fault) {
    Sequence sequence{number};
    sequence.add(fault);
    return sequence.finish();
}

Replies replies_to_faulty_text(std::string_view response) {
    Sequence sequence{MQCMD_ESCAPE};
    sequence.add_text(response, MQRCCF_PARM_SYNTAX_ERROR);
    return sequence.finish();
}

}  // namespace quoin::admin::pcf
