#include "engine/queue.hpp"

#include <fmt/core.h>

namespace quoin::engine {

objects::Value Queue::value(objects::Selector selector) const {
    switch (selector) {
        case MQIA_CURRENT_Q_DEPTH:
            return depth;
        case MQIA_OPEN_INPUT_COUNT:
            return input_count;
        case MQIA_OPEN_OUTPUT_COUNT:
            return output_count;
        case MQIA_TRIGGER_CONTROL:
            return trigger_holders.empty() ? definition.value(selector) : MQTC_OFF;
        default:
            return definition.value(selector);
    }
}

objects::Definition Queue::describe() const {
    objects::Definition described = definition;
    for (const objects::Attribute& attribute : objects::attributes_of(definition.kind())) {
        if (attribute.access == objects::Access::live ||
            attribute.selector == MQIA_TRIGGER_CONTROL) {
            described.set(attribute.selector, value(attribute.selector));
        }
    }
    return described;
}

std::string Queue::alter_command(std::string_view setting) const {
    return fmt::format("ALTER {}('{}') {}", objects::keyword_of(definition.kind()), name(),
                       setting);
}

}  // namespace quoin::engine
