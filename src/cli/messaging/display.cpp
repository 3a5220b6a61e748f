#include "cli/messaging/display.hpp"

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/identifier.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

template <std::size_t Size>
std::string field_text(const MQCHAR (&field)[Size]) {
    return escaped(unpadded({field, Size}), Layout::one_line);
}

/// `2026-01-31 23:59:01.25 UTC`. An application may have written anything in these fields.
std::string put_moment(const MQMD& descriptor) {
    std::string digits = field_text(descriptor.PutDate) + field_text(descriptor.PutTime);
    if (digits.size() != 16 || digits.find_first_not_of("0123456789") != std::string::npos) {
        return digits;
    }
    const auto part = [&](std::size_t start) { return digits.substr(start, 2); };
    return fmt::format("{}{}-{}-{} {}:{}:{}.{} UTC", part(0), part(2), part(4), part(6), part(8),
                       part(10), part(12), part(14));
}

/// Empty without the flag.
std::string place(const MQMD& descriptor, MQLONG flag, MQLONG last_flag, const std::string& where) {
    if ((descriptor.MsgFlags & flag) == 0) {
        return {};
    }
    return (descriptor.MsgFlags & last_flag) == 0 ? where : where + ", the last";
}

}  // namespace

std::string details_of(const MQMD& descriptor, std::size_t length) {
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) {
            text += fmt::format("{:<16}{}\n", label, value);
        }
    };
    line("Message id:", spell_identifier(descriptor.MsgId));
    line("Correlation id:", spell_identifier(descriptor.CorrelId));
    line("Put at:", put_moment(descriptor));
    line("Put by:", field_text(descriptor.PutApplName));
    line("User:", field_text(descriptor.UserIdentifier));
    line("Persistent:", descriptor.Persistence == MQPER_PERSISTENT ? "yes" : "no");
    line("Priority:", std::to_string(descriptor.Priority));
    if (descriptor.Expiry != MQEI_UNLIMITED) {
        line("Expires in:", fmt::format("{}.{} s", descriptor.Expiry / 10, descriptor.Expiry % 10));
    }
    line("Reply to:", field_text(descriptor.ReplyToQ));
    if (descriptor.MsgFlags != MQMF_NONE) {
        line("Group id:", spell_identifier(descriptor.GroupId));
    }
    line("In group:", place(descriptor, MQMF_MSG_IN_GROUP, MQMF_LAST_MSG_IN_GROUP,
                            fmt::format("number {}", descriptor.MsgSeqNumber)));
    line("Segment:", place(descriptor, MQMF_SEGMENT, MQMF_LAST_SEGMENT,
                           fmt::format("at offset {}", descriptor.Offset)));
    line("Backouts:", std::to_string(descriptor.BackoutCount));
    line("Format:", field_text(descriptor.Format));
    line("CCSID:", std::to_string(descriptor.CodedCharSetId));
    line("Length:", std::to_string(length));
    return text;
}

std::string spell_field(const message::MqmdField& field, const MQMD& descriptor) {
    const std::string_view bytes = field.bytes_in(descriptor);
    switch (field.kind) {
        case message::MqmdField::Kind::number:
            return std::to_string(field.number_in(descriptor));
        case message::MqmdField::Kind::bytes:
            return to_hex(bytes_of(bytes));
        default:
            return escaped(bytes, Layout::one_line);
    }
}

std::string fields_of(const MQMD& descriptor) {
    std::string text;
    for (const message::MqmdField& field : message::mqmd_fields()) {
        const std::string line =
            fmt::format("{:<18}{}", std::string{field.name} + ':', spell_field(field, descriptor));
        text.append(unpadded(line)).append("\n");
    }
    return text;
}

std::string spell_value(const message::PropertyValue& value) {
    if (const bool* truth = std::get_if<bool>(&value)) {
        return *truth ? "TRUE" : "FALSE";
    }
    std::string text = escaped(message::to_text(value), Layout::one_line);
    switch (message::type_of(value)) {
        case MQTYPE_NULL:
            return "NULL";
        case MQTYPE_STRING:
            return '\'' + text + '\'';
        case MQTYPE_BYTE_STRING:
            return "X'" + text + '\'';
        default:
            return text;
    }
}

std::string spell_name(const message::Property& property) {
    return escaped(message::short_name(property.name), Layout::one_line);
}

std::string list_properties(const Content& content) {
    std::string text;
    for (const message::Property& property : content.properties()) {
        text += fmt::format("Property {}: {}\n", spell_name(property), spell_value(property.value));
    }
    return text;
}

std::string hexadecimal_lines(std::string_view bytes, std::size_t gap) {
    constexpr std::size_t per_line = 16;
    constexpr std::size_t digits_width = 39;
    std::string text;
    for (std::size_t offset = 0; offset < bytes.size(); offset += per_line) {
        std::string characters{bytes.substr(offset, per_line)};
        std::string digits = to_hex(bytes_of(characters));
        for (std::size_t blank = 4; blank < digits.size(); blank += 5) {
            digits.insert(blank, 1, ' ');
        }
        std::ranges::replace_if(
            characters, [](char letter) { return letter < ' ' || letter > '~'; }, '.');
        text += fmt::format("{:08X}:  {:<{}}'{:<{}}'\n", offset, digits, digits_width + gap,
                            characters, per_line);
    }
    return text;
}

}  // namespace quoin::cli
