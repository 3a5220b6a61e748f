#include "cli/loading/table.hpp"

#include <algorithm>
#include <span>

#include <absl/strings/match.h>
#include <fmt/core.h>
#include <sodium/crypto_generichash.h>

#include "base/bytes.hpp"
#include "base/names.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

constexpr std::string_view columns = "message_key, msg_id, correl_id, put_time, msg_format, body";

std::string hex(std::span<const MQBYTE> bytes) {
    return to_hex(std::as_bytes(bytes));
}

using Digest = std::array<unsigned char, crypto_generichash_BYTES_MIN>;

Digest digest_of(std::string_view bytes) {
    Digest digest{};
    crypto_generichash(digest.data(), digest.size(),
                       reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr,
                       0);
    return digest;
}

/// The sender may have set the field to any bytes, which a column of text might refuse.
std::string printable(std::span<const char> field) {
    std::string text{unpadded({field.data(), field.size()})};
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return text;
}

/// In ISO 8601, or empty if the message has no time.
std::string put_time(const MQMD& descriptor) {
    const std::string digits = printable(descriptor.PutDate) + printable(descriptor.PutTime);
    if (digits.size() != sizeof descriptor.PutDate + sizeof descriptor.PutTime) {
        return {};
    }
    std::string time = "####-##-##T##:##:##.##Z";
    for (std::size_t place = 0; const char digit : digits) {
        place = time.find('#', place);
        time[place++] = digit;
    }
    return time;
}

bool is_identifier(std::string_view word) {
    // PostgreSQL would cut a longer one short without a word.
    constexpr std::size_t longest = 63;
    return !word.empty() && word.size() <= longest && std::ranges::all_of(word, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '_';
    });
}

}  // namespace

std::string Row::key_of(const kit::Message& message) {
    if (message.token == kit::MessageToken{}) {
        throw kit::Outage{
            "the queue manager gives no message tokens, so twins cannot be told apart"};
    }
    // The token is enough, except that a queue manager restored from a backup gives out again those
    // that it gave after the backup. The rest keeps a new message from passing for one of those.
    const MQMD& descriptor = message.descriptor;
    const Digest digest = digest_of(hex(descriptor.MsgId) + hex(descriptor.CorrelId) +
                                    put_time(descriptor) + hex(digest_of(message.body)));
    return hex(message.token) + hex(digest);
}

Row Row::of(const kit::Message& message) {
    const MQMD& descriptor = message.descriptor;
    return {{key_of(message), hex(descriptor.MsgId), hex(descriptor.CorrelId), put_time(descriptor),
             printable(descriptor.Format)},
            message.body};
}

Result<void> Statements::check_name(std::string_view name, std::string_view temporary_schema) {
    const std::size_t dot = name.find('.');
    if (absl::StartsWithIgnoreCase(std::string{name}, std::string{temporary_schema} + '.')) {
        return fail(fmt::format("a table in {} ends with the loader, and its rows would be lost",
                                temporary_schema));
    }
    if (is_identifier(name.substr(0, dot)) &&
        (dot == std::string_view::npos || is_identifier(name.substr(dot + 1)))) {
        return {};
    }
    return fail(
        fmt::format("'{}' is not a table's name: use TABLE or SCHEMA.TABLE, each of up to "
                    "63 letters, digits and underscores",
                    escaped(name, Layout::one_line)));
}

Statements::Statements(std::string_view name, std::string_view quote) : table_(quote) {
    for (const char letter : name) {
        table_ += letter == '.' ? fmt::format("{0}.{0}", quote) : std::string{letter};
    }
    table_ += quote;
}

std::string Statements::create(std::string_view binary_type) const {
    return fmt::format(
        "CREATE TABLE {} (message_key VARCHAR(64) NOT NULL PRIMARY KEY, msg_id VARCHAR(48), "
        "correl_id VARCHAR(48), put_time VARCHAR(23), msg_format VARCHAR(8), body {})",
        table_, binary_type);
}

std::string Statements::probe() const {
    return fmt::format("SELECT {} FROM {} WHERE 1 = 0", columns, table_);
}

std::string Statements::find() const {
    return fmt::format("SELECT 1 FROM {} WHERE message_key = ?", table_);
}

std::string Statements::insert() const {
    return fmt::format("INSERT INTO {} ({}) VALUES (?, ?, ?, ?, ?, ?)", table_, columns);
}

}  // namespace quoin::cli
