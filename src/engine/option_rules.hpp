// Which of a verb's options exist and may go together. These rules need no state.
#pragma once

#include "engine/requests.hpp"
#include "engine/topics/requests.hpp"

namespace quoin::engine {

inline constexpr std::int32_t browse_options =
    MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR;

inline constexpr std::int32_t under_cursor_options =
    MQGMO_MSG_UNDER_CURSOR | MQGMO_BROWSE_MSG_UNDER_CURSOR;

Outcome<void> check_options(OpenOptions options);
Outcome<void> check_options(CloseOptions options);
Outcome<void> check_options(SubscribeOptions options);
Outcome<void> check_options(PutOptions options);
Outcome<void> check_options(GetOptions options);

}  // namespace quoin::engine
