// A table, in any database, that takes each row once. It serves one thread at a time.
//
// A fault of the database throws kit::Outage. A row that the database rejects, where it might take
// another, throws std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace quoin::database {

struct Column {
    enum class Kind : std::uint8_t { short_text, long_text, bytes };

    std::string_view name;
    /// Of a short text.
    std::size_t length = 0;
    Kind kind = Kind::short_text;
};

/// The first is the key. They outlive their table.
using Columns = std::span<const Column>;

class Table {
public:
    virtual ~Table() = default;

    virtual bool contains(std::string_view key) = 0;

    /// Takes a value for each column. Returns once a row with that key is committed, and says
    /// whether it is new.
    bool insert_once(std::initializer_list<std::string_view> values);

protected:
    using Row = std::span<const std::string_view>;

private:
    virtual void insert(Row row) = 0;
};

/// The SQL for one table. Its name is the only text in it that is not ours.
class Statements {
public:
    /// Accepts `table` or `schema.table`, each part made of letters, digits and underscores.
    /// Refuses the schema whose tables end with their connection.
    static Result<void> check_name(std::string_view name, std::string_view temporary_schema);

    /// The name has been checked. `quote` is what the database puts around an identifier.
    Statements(std::string_view name, Columns columns, std::string_view quote);

    /// Takes the database's names for a long text and for bytes.
    [[nodiscard]] std::string create(std::string_view text_type,
                                     std::string_view binary_type) const;
    /// Fails unless the table is there with every column.
    [[nodiscard]] std::string probe() const;
    [[nodiscard]] std::string find() const;
    [[nodiscard]] std::string insert() const;

private:
    [[nodiscard]] std::string column_names() const;

    std::string table_;
    Columns columns_;
};

/// With no user, the data source supplies its own or needs none.
struct Login {
    std::string user;
    std::string password;
};

// These make the table if it is missing.
std::unique_ptr<Table> open_sqlite_table(const std::string& file, std::string_view name,
                                         Columns columns);
/// `source` is a data source's name, or a connection string.
std::unique_ptr<Table> open_odbc_table(const std::string& source, const Login& login,
                                       std::string_view name, Columns columns);

}  // namespace quoin::database
