#include "convert/pcf.hpp"

#include <cmqcfc.h>

namespace quoin::convert {
namespace {

void rewrite_string(Rewriter& rewriter) {
    const std::int32_t ccsid = rewriter.ccsid();
    const std::size_t length_position = rewriter.position();
    const std::size_t length = rewriter.integer();
    const std::size_t start = rewriter.position();
    rewriter.text(length, ccsid);
    rewriter.set_length(length_position, rewriter.position() - start);
}

void rewrite_string_list(Rewriter& rewriter) {
    const std::int32_t ccsid = rewriter.ccsid();
    const std::size_t count = rewriter.integer();
    const std::size_t width_position = rewriter.position();
    const std::size_t width = rewriter.integer();
    rewriter.set_length(width_position, rewriter.text_list(count, width, ccsid));
}

/// All that follows the Parameter field. Returns how many members it has, if it is a group.
std::uint32_t rewrite_value(Rewriter& rewriter, std::uint32_t type) {
    if (type == MQCFT_INTEGER_FILTER || type == MQCFT_STRING_FILTER ||
        type == MQCFT_BYTE_STRING_FILTER) {
        rewriter.integer();  // Operator
    }
    switch (type) {
        case MQCFT_GROUP:
            return rewriter.integer();
        case MQCFT_INTEGER:
        case MQCFT_INTEGER_FILTER:
            rewriter.integer();
            break;
        case MQCFT_INTEGER64:
            rewriter.integer();  // Reserved
            rewriter.integers(1, sizeof(MQINT64));
            break;
        case MQCFT_INTEGER_LIST:
            rewriter.integers(rewriter.integer());
            break;
        case MQCFT_INTEGER64_LIST:
            rewriter.integers(rewriter.integer(), sizeof(MQINT64));
            break;
        case MQCFT_BYTE_STRING:
        case MQCFT_BYTE_STRING_FILTER:
            rewriter.bytes(rewriter.integer());
            break;
        case MQCFT_STRING:
        case MQCFT_STRING_FILTER:
            rewrite_string(rewriter);
            break;
        case MQCFT_STRING_LIST:
            rewrite_string_list(rewriter);
            break;
        default:
            rewriter.fail(Reason::format_error);
    }
    return 0;
}

std::uint32_t rewrite_parameter(Rewriter& rewriter) {
    const std::size_t start = rewriter.position();
    const std::size_t unread = rewriter.unread();
    const std::uint32_t type = rewriter.integer();
    const std::size_t length = rewriter.integer();
    rewriter.integer();  // Parameter
    const std::uint32_t members = rewrite_value(rewriter, type);
    if (const std::size_t read = unread - rewriter.unread(); read <= length) {
        rewriter.skip(length - read);
    } else {
        rewriter.fail(Reason::format_error);
    }
    rewriter.align(start);
    rewriter.set_length(start + offsetof(MQCFIN, StrucLength), rewriter.position() - start);
    return members;
}

}  // namespace

void rewrite_pcf(Rewriter& rewriter) {
    rewriter.integer();  // Type
    if (rewriter.integer() != MQCFH_STRUC_LENGTH) {
        rewriter.fail(Reason::format_error);
    }
    rewriter.integers(6);  // Version to Reason
    for (std::uint64_t left = rewriter.integer(); left > 0 && rewriter.ok(); --left) {
        left += rewrite_parameter(rewriter);
    }
}

}  // namespace quoin::convert
