#include "dump/writer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "message/mqmd_fields.hpp"

namespace quoin::dump {
namespace {

constexpr std::size_t bytes_per_line = 25;
constexpr std::size_t characters_per_line = 72;

bool is_printable(char letter) {
    return letter >= ' ' && letter <= '~';
}

/// An application chooses these bytes, and a line end among them would forge what follows it.
std::string printable(std::string_view text) {
    std::string safe{text};
    std::ranges::replace_if(safe, [](char letter) { return !is_printable(letter); }, '?');
    return safe;
}

void append_field(std::string& file, const message::MqmdField& field, const MQMD& descriptor) {
    const std::string_view bytes = field.bytes_in(descriptor);
    if (field.kind == message::MqmdField::Kind::number) {
        file += fmt::format("A {} {}\n", field.code, field.number_in(descriptor));
    } else if (field.kind != message::MqmdField::Kind::text) {
        file += fmt::format("A {} {}\n", field.code, to_hex(bytes_of(bytes)));
    } else {
        const std::string_view text = unpadded(bytes);
        const std::string shown = printable(text);
        file += fmt::format("A {} {:<{}}\n", field.code, shown, field.size);
        if (shown != text || text.starts_with(' ')) {
            file += fmt::format("{}{} {}\n", exact_mark, field.code, to_hex(bytes_of(bytes)));
        }
    }
}

/// Writes one line's worth from the front of the data, and returns how many bytes that was.
std::size_t append_data_line(std::string& file, std::string_view data, DataStyle style) {
    const bool wants_text = style == DataStyle::text_where_printable;
    const bool is_text = wants_text && !data.empty() && is_printable(data.front());
    data = data.substr(0, is_text ? characters_per_line : bytes_per_line);
    if (wants_text) {
        const auto* const end = std::ranges::find(data, !is_text, is_printable);
        data = {data.begin(), end};
    }
    if (!is_text) {
        file.append("X ").append(to_hex(bytes_of(data))).append("\n");
        return data.size();
    }
    file += "S \"";
    for (const char letter : data) {
        if (letter == '"' || letter == '~') {
            file += '~';
        }
        file += letter;
    }
    file += "\"\n";
    return data.size();
}

}  // namespace

std::string heading(std::string_view queue_manager, std::string_view queue) {
    return fmt::format("{}\n* Qmgr  = {}\n* Queue = {}\n", own_heading, printable(queue_manager),
                       printable(queue));
}

void append_message(std::string& file, const MQMD& descriptor, std::string_view data,
                    DataStyle style) {
    file += '\n';
    for (const message::MqmdField& field : message::mqmd_fields()) {
        append_field(file, field, descriptor);
    }
    do {  // An empty message has one line too.
        data.remove_prefix(append_data_line(file, data, style));
    } while (!data.empty());
    file.append(end_mark).append("\n");
}

}  // namespace quoin::dump
