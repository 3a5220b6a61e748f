// One event message, as it is made up.
#pragma once

#include <cstdint>
#include <string_view>

#include <cmqc.h>

#include "message/pcf.hpp"

namespace quoin::engine {

class Event {
public:
    /// `command` is the MQCMD_ constant of its category, which chooses its queue.
    Event(std::int32_t command, std::int32_t reason)
        : message_{{.type = MQCFT_EVENT,
                    .command = command,
                    .completion = MQCC_WARNING,
                    .reason = reason}} {}

    Event& with(std::int32_t selector, std::int32_t number);

    /// Padded with blanks to `width`.
    Event& with(std::int32_t selector, std::string_view text, std::size_t width);

    /// The same, unless it is blank.
    Event& with_any(std::int32_t selector, std::string_view text, std::size_t width) {
        return text.empty() ? *this : with(selector, text, width);
    }

    [[nodiscard]] const message::pcf::Message& message() const { return message_; }

private:
    message::pcf::Message message_;
};

}  // namespace quoin::engine
