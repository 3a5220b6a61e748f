// A dead letter, as far as a rule can tell one from another. For any thread.
#pragma once

#include <cstdint>
#include <string>

#include <cmqc.h>

#include "base/result.hpp"
#include "message/headers.hpp"

namespace quoin::dlq {

/// Texts are without their padding.
struct Letter {
    // From the MQMD.
    std::string application_data;
    std::string application_name;
    std::string reply_queue;
    std::string reply_queue_manager;
    std::string user;
    std::int32_t application_type = 0;
    std::int32_t feedback = 0;
    std::int32_t type = 0;
    std::int32_t persistence = 0;

    // From the MQDLH.
    std::string destination_queue;
    std::string destination_queue_manager;
    std::string format;
    std::int32_t reason = 0;
};

/// How what follows the MQDLH is to be read. The header may be in either byte order, and in ASCII
/// or EBCDIC. An error says why `data` does not begin with one.
Result<message::Representation> behind_header(const MQMD& descriptor, ByteView data);

/// `data` need not go beyond the MQDLH.
Result<Letter> read_letter(const MQMD& descriptor, ByteView data);

}  // namespace quoin::dlq
