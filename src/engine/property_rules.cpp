#include "engine/property_rules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "message/rfh2.hpp"

namespace quoin::engine {
namespace {

using message::PropertySurvey;
using message::Representation;

enum class Treatment : std::uint8_t { keep, discard, keep_if_for_jms, set_apart };

Treatment treatment_for(const GetRequest& request, const Handle& handle) {
    if (request.options.has(MQGMO_NO_PROPERTIES)) {
        return Treatment::discard;
    }
    if (request.options.has(MQGMO_PROPERTIES_FORCE_MQRFH2)) {
        return Treatment::keep;
    }
    if (request.options.has(MQGMO_PROPERTIES_COMPATIBILITY)) {
        return Treatment::keep_if_for_jms;
    }
    // Another maker's client keeps its handles to itself, and fills them from the MQRFH2.
    if (request.options.has(MQGMO_PROPERTIES_IN_HANDLE)) {
        return request.has_message_handle ? Treatment::set_apart : Treatment::keep;
    }
    const std::int32_t control = handle.named()->definition.integer(MQIA_PROPERTY_CONTROL);
    if (request.has_message_handle && control != MQPROP_FORCE_MQRFH2) {
        return Treatment::set_apart;
    }
    if (control == MQPROP_COMPATIBILITY) {
        return Treatment::keep_if_for_jms;
    }
    return control == MQPROP_NONE ? Treatment::discard : Treatment::keep;
}

bool is_for_jms(const PropertySurvey& survey) {
    constexpr std::array<std::string_view, 4> jms_folders{"mcd", "jms", "usr", "mqext"};
    return std::ranges::find_first_of(survey.folders, jms_folders) != survey.folders.end();
}

Outcome<void> check_survey(const Core& core, const message::Descriptor& descriptor,
                           const PropertySurvey& survey) {
    const std::int32_t limit = core.attribute(MQIA_MAX_PROPERTIES_LENGTH);
    if (limit != MQPROP_UNRESTRICTED_LENGTH && std::cmp_greater(survey.length, limit)) {
        return refuse(Reason::properties_too_big,
                      fmt::format("the message has {0} bytes of properties, and the queue manager "
                                  "has MAXPROPL({1}); raise it with ALTER QMGR MAXPROPL({0})",
                                  survey.length, limit));
    }
    if ((descriptor.group.flags & (MQMF_SEGMENTATION_ALLOWED | MQMF_SEGMENT)) != 0 &&
        std::ranges::count(survey.folders, "mq") > 0) {
        return refuse(Reason::segmentation_not_allowed,
                      "a message that is or may be segmented cannot have an mq folder");
    }
    return {};
}

}  // namespace

Outcome<void> PropertyCheck::run(const Core& core, const message::Descriptor& descriptor,
                                 ByteView body) {
    if (!message::may_have_properties(descriptor)) {
        return {};
    }
    if (!verdict_) {
        const Representation first = Representation::of(descriptor);
        verdict_ = message::survey_properties(first, body)
                       .and_then([&](const auto& survey) {
                           return check_survey(core, descriptor, survey);
                       })
                       .and_then([&] { return message::check_properties(first, body); });
    }
    return *verdict_;
}

void apply_property_control(const GetRequest& request, const Handle& handle, Assembled& assembled) {
    message::Descriptor& descriptor = assembled.descriptor;
    const Treatment treatment =
        message::may_have_properties(descriptor) ? treatment_for(request, handle) : Treatment::keep;
    const Representation first = Representation::of(descriptor);
    const ByteView data = assembled.data.view();
    if (treatment == Treatment::keep ||
        (treatment == Treatment::keep_if_for_jms &&
         message::survey_properties(first, data).map(is_for_jms).value_or(true))) {
        return;
    }
    Outcome<message::Separated> parts = message::remove_properties(first, data);
    if (!parts || parts->properties.empty()) {
        return;
    }
    if (treatment == Treatment::set_apart) {
        // A store may hold messages from before puts were checked.
        if (!message::check_properties(message::lone_rfh2, parts->properties)) {
            return;
        }
        assembled.properties = std::move(parts->properties);
    }
    const std::size_t removed = parts->message.rest_offset - parts->message.front.size();
    if (std::cmp_equal(descriptor.group.original_length, assembled.length)) {
        descriptor.group.original_length -= static_cast<std::int32_t>(removed);
    }
    assembled.length -= static_cast<std::uint32_t>(removed);
    assembled.data = parts->message.applied_to(assembled.data);
    parts->message.representation.apply_to(descriptor);
}

}  // namespace quoin::engine
