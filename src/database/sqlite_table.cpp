#include <stdexcept>

#include <fmt/core.h>
#include <sqlite3.h>

#include "base/shared_library.hpp"
#include "database/table.hpp"
#include "quoin/worker.hpp"

namespace quoin::database {
namespace {

struct Sqlite {
    SharedLibrary<kit::Outage> library{"libsqlite3.so.0", "the database's library"};
    decltype(&sqlite3_open) open = QUOIN_SYMBOL_IN(library, sqlite3_open);
    decltype(&sqlite3_close) close = QUOIN_SYMBOL_IN(library, sqlite3_close);
    decltype(&sqlite3_errmsg) explain = QUOIN_SYMBOL_IN(library, sqlite3_errmsg);
    decltype(&sqlite3_errcode) error_code = QUOIN_SYMBOL_IN(library, sqlite3_errcode);
    decltype(&sqlite3_sql) text_of = QUOIN_SYMBOL_IN(library, sqlite3_sql);
    decltype(&sqlite3_exec) execute = QUOIN_SYMBOL_IN(library, sqlite3_exec);
    decltype(&sqlite3_prepare_v2) prepare = QUOIN_SYMBOL_IN(library, sqlite3_prepare_v2);
    decltype(&sqlite3_bind_text64) bind_text = QUOIN_SYMBOL_IN(library, sqlite3_bind_text64);
    decltype(&sqlite3_bind_blob64) bind_blob = QUOIN_SYMBOL_IN(library, sqlite3_bind_blob64);
    decltype(&sqlite3_step) step = QUOIN_SYMBOL_IN(library, sqlite3_step);
    decltype(&sqlite3_reset) reset = QUOIN_SYMBOL_IN(library, sqlite3_reset);
    decltype(&sqlite3_finalize) finalize = QUOIN_SYMBOL_IN(library, sqlite3_finalize);
};

class SqliteTable final : public Table {
public:
    SqliteTable(const std::string& file, std::string_view name, Columns columns)
        : file_(file), columns_(columns) {
        const Statements sql{name, columns, "\""};
        // A bare name could be `:memory:` or a URI for one, whose rows would end with the process.
        const std::string path = file.starts_with('/') ? file : "./" + file;
        sqlite3* database = nullptr;
        const int opened = sqlite_.open(path.c_str(), &database);
        database_.reset(database);
        check(opened);
        check(execute("PRAGMA busy_timeout = 30000"));
        check(execute("PRAGMA synchronous = EXTRA"));
        if (!has_row(prepare("SELECT 1 FROM sqlite_master"))) {
            // One sync a row, and readers never hold it up. A database in use keeps its own mode,
            // and so does one that another writer has locked to do just this.
            execute("PRAGMA journal_mode = WAL");
        }
        if (execute(sql.probe()) != SQLITE_OK) {
            const int created = execute(sql.create("TEXT", "BLOB"));
            // The table may be another writer's, or lack a column, which the next step tells.
            check(created == SQLITE_ERROR ? SQLITE_OK : created);
        }
        find_ = prepare(sql.find());
        insert_ = prepare(sql.insert());
    }

    bool contains(std::string_view key) override {
        bind(find_, 0, key);
        return has_row(find_);
    }

    void insert(Row row) override {
        for (std::size_t place = 0; place < row.size(); ++place) {
            bind(insert_, place, row[place]);
        }
        try {
            has_row(insert_);
        } catch (const kit::Outage& error) {
            // One code stands both for a table that has gone, and for an expression that fails on
            // this row, as JSON that is malformed does in a trigger. Only the first stops a
            // prepare.
            if (sqlite_.error_code(database_.get()) != SQLITE_ERROR) {
                throw;
            }
            prepare(sqlite_.text_of(insert_.get()));
            throw std::runtime_error{error.what()};
        }
    }

private:
    using Statement = std::unique_ptr<sqlite3_stmt, decltype(Sqlite::finalize)>;

    void check(int result) const {
        if (result == SQLITE_OK) {
            return;
        }
        const std::string text = fmt::format("{}: {}", file_, sqlite_.explain(database_.get()));
        if (result == SQLITE_CONSTRAINT || result == SQLITE_TOOBIG || result == SQLITE_MISMATCH) {
            throw std::runtime_error{text};
        }
        throw kit::Outage{text};
    }

    int execute(const std::string& sql) {
        return sqlite_.execute(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
    }

    Statement prepare(const std::string& sql) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite_.prepare(database_.get(), sql.c_str(), -1, &statement, nullptr));
        return {statement, sqlite_.finalize};
    }

    void bind(const Statement& statement, std::size_t place, std::string_view value) {
        const int number = static_cast<int>(place) + 1;
        // A null pointer would stand for NULL.
        const char* bytes = value.empty() ? "" : value.data();
        check(columns_[place].kind == Column::Kind::bytes
                  ? sqlite_.bind_blob(statement.get(), number, bytes, value.size(), SQLITE_STATIC)
                  : sqlite_.bind_text(statement.get(), number, bytes, value.size(), SQLITE_STATIC,
                                      SQLITE_UTF8));
    }

    /// Runs a statement as a transaction of its own. The reset repeats any error of the step.
    bool has_row(const Statement& statement) {
        const int stepped = sqlite_.step(statement.get());
        check(sqlite_.reset(statement.get()));
        check(stepped == SQLITE_ROW || stepped == SQLITE_DONE ? SQLITE_OK : stepped);
        return stepped == SQLITE_ROW;
    }

    std::string file_;
    Columns columns_;
    Sqlite sqlite_;
    std::unique_ptr<sqlite3, decltype(Sqlite::close)> database_{nullptr, sqlite_.close};
    Statement find_{nullptr, sqlite_.finalize};
    Statement insert_{nullptr, sqlite_.finalize};
};

}  // namespace

std::unique_ptr<Table> open_sqlite_table(const std::string& file, std::string_view name,
                                         Columns columns) {
    return std::make_unique<SqliteTable>(file, name, columns);
}

}  // namespace quoin::database
