// The table that `quoin db-load` fills, in any database. Main thread only.
//
// A fault of the database throws kit::Outage. A row that the database rejects, where it might take
// another, throws std::runtime_error.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "quoin/worker.hpp"

namespace quoin::cli {

struct Row {
    /// Differs for any two messages, and is the same whenever one message is delivered again.
    static std::string key_of(const kit::Message& message);
    /// It refers to the message's body.
    static Row of(const kit::Message& message);

    [[nodiscard]] const std::string& key() const { return texts.front(); }

    /// Every column but the last, in order.
    std::array<std::string, 5> texts;
    std::string_view body;
};

class Table {
public:
    virtual ~Table() = default;

    virtual bool contains(const std::string& key) = 0;

    /// Returns once the row is committed.
    virtual void insert(const Row& row) = 0;
};

/// The SQL for one table. Its name is the only text in it that is not ours.
class Statements {
public:
    /// Accepts `table` or `schema.table`, each part made of letters, digits and underscores.
    /// Refuses the schema whose tables end with their connection.
    static Result<void> check_name(std::string_view name, std::string_view temporary_schema);

    /// The name has been checked. `quote` is what the database puts around an identifier.
    Statements(std::string_view name, std::string_view quote);

    [[nodiscard]] std::string create(std::string_view binary_type) const;
    /// Fails unless the table is there with every column.
    [[nodiscard]] std::string probe() const;
    [[nodiscard]] std::string find() const;
    [[nodiscard]] std::string insert() const;

private:
    std::string table_;
};

// These make the table if it is missing.
std::unique_ptr<Table> open_sqlite_table(const std::string& file, std::string_view name);
std::unique_ptr<Table> open_odbc_table(const std::string& connection, const kit::Config& config,
                                       std::string_view name);

}  // namespace quoin::cli
