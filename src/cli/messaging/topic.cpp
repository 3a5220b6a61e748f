#include "cli/messaging/topic.hpp"

#include <cmqc.h>
#include <fmt/core.h>

namespace quoin::cli {

Option TopicName::object_option() {
    return {"--object", &object, "A topic object, whose string goes in front of TOPIC", "NAME"};
}

Result<void> TopicName::check() const {
    if (object && object->size() > MQ_TOPIC_NAME_LENGTH) {
        return fail("--object takes 48 characters at most");
    }
    if (string.empty() && object.value_or("").empty()) {
        return fail("TOPIC is empty, and there is no --object");
    }
    return {};
}

std::string TopicName::spelling() const {
    return object ? fmt::format("topic '{}' under {}", string, *object)
                  : fmt::format("topic '{}'", string);
}

}  // namespace quoin::cli
