#include "database/table.hpp"

#include <algorithm>
#include <stdexcept>

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/escaping.hpp"
#include "quoin/worker.hpp"

namespace quoin::database {
namespace {

bool is_identifier(std::string_view word) {
    // PostgreSQL would cut a longer one short without a word.
    constexpr std::size_t longest = 63;
    return !word.empty() && word.size() <= longest && std::ranges::all_of(word, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '_';
    });
}

}  // namespace

bool Table::insert_once(std::initializer_list<std::string_view> values) {
    const Row row{values};
    if (contains(row.front())) {
        return false;
    }
    try {
        insert(row);
        return true;
    } catch (const kit::Outage&) {
        throw;
    } catch (const std::runtime_error&) {
        // A server may finish the insert of a writer that was killed, just after we have looked.
        if (contains(row.front())) {
            return false;
        }
        throw;
    }
}

Result<void> Statements::check_name(std::string_view name, std::string_view temporary_schema) {
    const std::size_t dot = name.find('.');
    if (absl::StartsWithIgnoreCase(std::string{name}, std::string{temporary_schema} + '.')) {
        return fail(
            fmt::format("a table in {} ends with its connection, and its rows would be lost",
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

Statements::Statements(std::string_view name, Columns columns, std::string_view quote)
    : table_(quote), columns_(columns) {
    for (const char letter : name) {
        table_ += letter == '.' ? fmt::format("{0}.{0}", quote) : std::string{letter};
    }
    table_ += quote;
}

std::string Statements::create(std::string_view text_type, std::string_view binary_type) const {
    std::string definitions;
    for (const Column& column : columns_) {
        const bool is_key = definitions.empty();
        definitions += fmt::format("{}{} ", is_key ? "" : ", ", column.name);
        if (column.kind == Column::Kind::short_text) {
            definitions += fmt::format("VARCHAR({})", column.length);
        } else {
            definitions += column.kind == Column::Kind::long_text ? text_type : binary_type;
        }
        definitions += is_key ? " NOT NULL PRIMARY KEY" : "";
    }
    return fmt::format("CREATE TABLE {} ({})", table_, definitions);
}

std::string Statements::probe() const {
    return fmt::format("SELECT {} FROM {} WHERE 1 = 0", column_names(), table_);
}

std::string Statements::find() const {
    return fmt::format("SELECT 1 FROM {} WHERE {} = ?", table_, columns_.front().name);
}

std::string Statements::insert() const {
    std::string marks = "?";
    for (std::size_t count = 1; count < columns_.size(); ++count) {
        marks += ", ?";
    }
    return fmt::format("INSERT INTO {} ({}) VALUES ({})", table_, column_names(), marks);
}

std::string Statements::column_names() const {
    std::string names;
    for (const Column& column : columns_) {
        names += names.empty() ? "" : ", ";
        names += column.name;
    }
    return names;
}

}  // namespace quoin::database
