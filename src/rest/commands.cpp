// POST /admin/action/qmgr/NAME/mqsc. A command that fails is still answered with 200, as in IBM MQ.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <cmqcfc.h>

#include "admin/pcf/replies.hpp"
#include "admin/report.hpp"
#include "rest/bodies.hpp"
#include "rest/call.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using http::Json;
using objects::Attribute;
using Lines = std::vector<std::string>;

/// Enough for the longest command, with every character escaped.
constexpr std::size_t longest_body = 256 * 1024;

Json json_of(const Attribute& attribute, std::int32_t number) {
    if (attribute.type == objects::Type::flag) {
        return Json::string(number == attribute.words.front().number ? "YES" : "NO");
    }
    const auto word = attribute.word_of(number);
    return word ? Json::string(*word) : Json::number(number);
}

Json json_of(const Attribute& /*attribute*/, const std::string& text) {
    return Json::string(text);
}

template <typename Item>
Json json_of(const Attribute& attribute, const std::vector<Item>& items) {
    std::vector<Json> values;
    values.reserve(items.size());
    for (const Item& item : items) {
        values.push_back(json_of(attribute, item));
    }
    return Json::array(values);
}

/// Some clients refuse an attribute that IBM MQ lacks, so ours show only if they are set or named.
bool is_left_out(const admin::ShownAttribute& shown, const admin::Command& command) {
    const Attribute& attribute = *shown.attribute;
    const auto* const display = std::get_if<admin::Display>(&command);
    return objects::is_quoins_own(attribute) && display != nullptr &&
           shown.value == objects::value_of(attribute, attribute.initial) &&
           std::ranges::count(display->attributes, attribute.selector) == 0;
}

Json::Members members_of(const admin::ShownObject& object, const admin::Command& command) {
    Json::Members members;
    for (const admin::ShownAttribute& shown : object) {
        if (is_left_out(shown, command)) {
            continue;
        }
        members.emplace_back(
            absl::AsciiStrToLower(std::string{shown.attribute->keyword}),
            std::visit([&](const auto& held) { return json_of(*shown.attribute, held); },
                       shown.value));
    }
    return members;
}

Json array_of(const Lines& lines) {
    std::vector<Json> items;
    items.reserve(lines.size());
    for (const std::string& line : lines) {
        items.push_back(Json::string(line));
    }
    return Json::array(items);
}

/// What runmqsc would print, cut before each message id.
std::vector<Lines> messages_in(const std::string& text) {
    std::vector<Lines> messages;
    for (const auto line : absl::StrSplit(text, '\n', absl::SkipEmpty{})) {
        if (messages.empty() || line.substr(0, 3) == "AMQ") {
            messages.emplace_back();
        }
        messages.back().emplace_back(line);
    }
    return messages;
}

class Answer {
public:
    Answer(const admin::Report& report, bool is_structured)
        : text_key_(is_structured ? "message" : "text") {
        if (!report.command || !report.result) {
            const Lines lines = absl::StrSplit(report.text, '\n', absl::SkipEmpty{});
            add(report.command ? admin::pcf::fault_of(*report.command, report.result.error()).reason
                               : MQRCCF_PARM_SYNTAX_ERROR,
                text_key_, array_of(lines));
            return;
        }
        const bool shows_objects = is_structured && !report.result->objects.empty();
        if (shows_objects) {
            add_objects(report.result->objects, *report.command);
        }
        // The objects that were withheld come last, with one message each.
        const std::vector<Lines> messages = messages_in(report.text);
        for (std::size_t index = 0; index < messages.size(); ++index) {
            if (messages.size() - index <= report.result->withheld.size()) {
                add(MQRC_NOT_AUTHORIZED, text_key_, array_of(messages[index]));
            } else if (!shows_objects) {
                add(MQRC_NONE, text_key_, array_of({absl::StrJoin(messages[index], "")}));
            }
        }
    }

    [[nodiscard]] Json json() const {
        return Json::object(
            {{"commandResponse", Json::array(entries_)},
             {"overallCompletionCode", Json::number(has_failed_ ? MQCC_FAILED : MQCC_OK)},
             {"overallReasonCode", Json::number(has_failed_ ? MQRCCF_COMMAND_FAILED : MQRC_NONE)}});
    }

private:
    /// A record of another sort than the first, such as a connection's handle, belongs to the one
    /// before it.
    void add_objects(const std::vector<admin::ShownObject>& objects,
                     const admin::Command& command) {
        const auto stands_alone = [&](const admin::ShownObject& object) {
            return object.front().attribute->keyword == objects.front().front().attribute->keyword;
        };
        for (auto next = objects.begin(); next != objects.end();) {
            Json::Members members = members_of(*next, command);
            std::vector<Json> parts;
            for (++next; next != objects.end() && !stands_alone(*next); ++next) {
                parts.push_back(Json::object(members_of(*next, command)));
            }
            if (!parts.empty()) {
                members.emplace_back("objects", Json::array(parts));
            }
            add(MQRC_NONE, "parameters", Json::object(members));
        }
    }

    void add(std::int32_t reason, const std::string& key, const Json& value) {
        has_failed_ = has_failed_ || reason != MQRC_NONE;
        entries_.push_back(Json::object(
            {{"completionCode", Json::number(reason == MQRC_NONE ? MQCC_OK : MQCC_FAILED)},
             {"reasonCode", Json::number(reason)},
             {key, value}}));
    }

    std::string text_key_;
    std::vector<Json> entries_;
    bool has_failed_ = false;
};

}  // namespace

void run_command(Call& call) {
    if (const auto typed = check_is_json(call.request()); !typed) {
        call.fail(typed.error());
        return;
    }
    call.exchange.read_body(longest_body, [&call](const SharedBytes& body) {
        const Checked<CommandRequest> command = read_command(quoin::text_of(body.view()));
        if (!command) {
            call.fail(command.error());
            return;
        }
        const auto answer = [&call,
                             is_structured = command->is_structured](const admin::Report& report) {
            call.exchange.respond(response_of(Answer{report, is_structured}.json()));
        };
        call.surroundings.run_command(command->text, call.requester(), call.identity,
                                      call.if_alive(answer));
    });
}

}  // namespace quoin::rest
