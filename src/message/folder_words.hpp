// The vocabulary of a folder's text, which folder_reading.cpp and folder_writing.cpp share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include <cmqc.h>

namespace quoin::message {

inline constexpr char32_t last_character = 0x10FFFF;

/// Any other folder holds properties only if it has the attribute `content='properties'`.
inline constexpr auto property_folders = std::to_array<std::string_view>(
    {"mcd", "jms", "usr", "mqps", "mqpse", "mqext", "mq", "mq_usr", "mq_svc", "mqema", "mqtt",
     "ibm", "ibm_rfp", "sib", "sib_context", "sib_usr"});

struct Word {
    std::string_view text;
    std::int32_t value;
};

inline constexpr auto types = std::to_array<Word>({
    {"string", MQTYPE_STRING},
    {"boolean", MQTYPE_BOOLEAN},
    {"bin.hex", MQTYPE_BYTE_STRING},
    {"i1", MQTYPE_INT8},
    {"i2", MQTYPE_INT16},
    {"i4", MQTYPE_INT32},
    {"i8", MQTYPE_INT64},
    {"int", MQTYPE_INT64},
    {"r4", MQTYPE_FLOAT32},
    {"r8", MQTYPE_FLOAT64},
});

/// MQ's own properties that are not strings, though they are written without a type.
inline constexpr auto implied_types = std::to_array<Word>({
    {"jms.Dlv", MQTYPE_INT32},
    {"jms.Exp", MQTYPE_INT64},
    {"jms.Pri", MQTYPE_INT32},
    {"jms.Seq", MQTYPE_INT32},
    {"jms.Tms", MQTYPE_INT64},
    {"mqext.Dlt", MQTYPE_INT64},
    {"mqext.Dly", MQTYPE_INT64},
});

inline constexpr auto supports = std::to_array<Word>({
    {"optional", MQPD_SUPPORT_OPTIONAL},
    {"required", MQPD_SUPPORT_REQUIRED},
    {"local", MQPD_SUPPORT_REQUIRED_IF_LOCAL},
});

inline constexpr auto copy_options = std::to_array<Word>({
    {"all", MQCOPY_ALL},
    {"forward", MQCOPY_FORWARD},
    {"publish", MQCOPY_PUBLISH},
    {"reply", MQCOPY_REPLY},
    {"report", MQCOPY_REPORT},
});

inline constexpr auto entities = std::to_array<Word>(
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}});

inline std::int32_t value_of(std::span<const Word> words, std::string_view text,
                             std::int32_t otherwise) {
    const auto found = std::ranges::find(words, text, &Word::text);
    return found == words.end() ? otherwise : found->value;
}

inline std::string_view word_for(std::span<const Word> words, std::int32_t value) {
    const auto found = std::ranges::find(words, value, &Word::value);
    return found == words.end() ? std::string_view{} : found->text;
}

inline bool is_name_character(char letter) {
    switch (letter) {
        case '<':
        case '>':
        case '/':
        case '=':
        case '&':
        case '!':
        case '?':
        case '"':
        case '\'':
            return false;
        default:
            return static_cast<unsigned char>(letter) > ' ';
    }
}

}  // namespace quoin::message
