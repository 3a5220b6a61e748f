#include <algorithm>
#include <cctype>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <sql.h>
#include <sqlext.h>

#include "base/shared_library.hpp"
#include "database/table.hpp"
#include "quoin/worker.hpp"

namespace quoin::database {
namespace {

struct Odbc {
    SharedLibrary<kit::Outage> library{"libodbc.so.2", "the database's library"};
    decltype(&SQLAllocHandle) allocate = QUOIN_SYMBOL_IN(library, SQLAllocHandle);
    decltype(&SQLFreeHandle) free = QUOIN_SYMBOL_IN(library, SQLFreeHandle);
    decltype(&SQLSetEnvAttr) set_environment = QUOIN_SYMBOL_IN(library, SQLSetEnvAttr);
    decltype(&SQLSetConnectAttr) set_connection = QUOIN_SYMBOL_IN(library, SQLSetConnectAttr);
    decltype(&SQLDriverConnect) connect = QUOIN_SYMBOL_IN(library, SQLDriverConnect);
    decltype(&SQLDisconnect) disconnect = QUOIN_SYMBOL_IN(library, SQLDisconnect);
    decltype(&SQLGetDiagRec) diagnose = QUOIN_SYMBOL_IN(library, SQLGetDiagRec);
    decltype(&SQLGetInfo) get_information = QUOIN_SYMBOL_IN(library, SQLGetInfo);
    decltype(&SQLGetTypeInfo) list_types = QUOIN_SYMBOL_IN(library, SQLGetTypeInfo);
    decltype(&SQLExecDirect) execute_text = QUOIN_SYMBOL_IN(library, SQLExecDirect);
    decltype(&SQLPrepare) prepare = QUOIN_SYMBOL_IN(library, SQLPrepare);
    decltype(&SQLBindParameter) bind = QUOIN_SYMBOL_IN(library, SQLBindParameter);
    decltype(&SQLExecute) execute = QUOIN_SYMBOL_IN(library, SQLExecute);
    decltype(&SQLFetch) fetch = QUOIN_SYMBOL_IN(library, SQLFetch);
    decltype(&SQLGetData) get_data = QUOIN_SYMBOL_IN(library, SQLGetData);
    decltype(&SQLFreeStmt) reset = QUOIN_SYMBOL_IN(library, SQLFreeStmt);
};

/// ODBC has no const.
SQLCHAR* input(std::string_view text) {
    return reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.data()));
}

/// An environment, a connection or a statement.
class Handle {
public:
    Handle(const Odbc& odbc, SQLSMALLINT type, SQLHANDLE parent) : odbc_(odbc), type_(type) {
        if (!SQL_SUCCEEDED(odbc.allocate(type, parent, &handle_))) {
            throw kit::Outage{"ODBC gives no handle"};
        }
    }

    ~Handle() {
        if (type_ == SQL_HANDLE_DBC) {
            odbc_.disconnect(handle_);
        }
        odbc_.free(type_, handle_);
    }

    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    [[nodiscard]] SQLHANDLE get() const { return handle_; }

    void check(SQLRETURN result) const {
        if (SQL_SUCCEEDED(result)) {
            return;
        }
        char state[SQL_SQLSTATE_SIZE + 1] = "";
        char message[4096] = "no explanation";
        odbc_.diagnose(type_, handle_, 1, reinterpret_cast<SQLCHAR*>(state), nullptr,
                       reinterpret_cast<SQLCHAR*>(message), sizeof message, nullptr);
        const std::string text = fmt::format("SQLSTATE {}: {}", state, message);
        // Bad data, a constraint, a view's check, a size limit, and what a trigger raises.
        for (const std::string_view kind : {"21", "22", "23", "44", "45", "54", "P0"}) {
            if (std::string_view{state}.starts_with(kind)) {
                throw std::runtime_error{text};
            }
        }
        throw kit::Outage{text};
    }

private:
    const Odbc& odbc_;
    SQLSMALLINT type_;
    SQLHANDLE handle_ = SQL_NULL_HANDLE;
};

/// Some drivers take braces literally in some attributes, so only a value that needs them has them.
std::string attribute(std::string_view name, std::string_view value) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view{"_.-@\\"}.find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(value, is_plain)) {
        return fmt::format("{}={};", name, value);
    }
    std::string doubled;
    for (const char letter : value) {
        doubled.append(letter == '}' ? 2 : 1, letter);
    }
    return fmt::format("{}={{{}}};", name, doubled);
}

std::string with_login(const std::string& source, const Login& login) {
    std::string text = source.find('=') == std::string::npos ? attribute("DSN", source) : source;
    text += text.ends_with(';') ? "" : ";";
    if (!login.user.empty()) {
        text += attribute("UID", login.user);
        text += attribute("PWD", login.password);
    }
    return text;
}

SQLSMALLINT sql_type(Column::Kind kind) {
    if (kind == Column::Kind::short_text) {
        return SQL_VARCHAR;
    }
    return kind == Column::Kind::long_text ? SQL_LONGVARCHAR : SQL_LONGVARBINARY;
}

class Database {
public:
    explicit Database(const std::string& connection_string) {
        environment_.check(odbc.set_environment(environment_.get(), SQL_ATTR_ODBC_VERSION,
                                                as_attribute(SQL_OV_ODBC3), 0));
        const Handle& link = link_.emplace(odbc, SQL_HANDLE_DBC, environment_.get());
        link.check(odbc.connect(link.get(), nullptr, input(connection_string), SQL_NTS, nullptr, 0,
                                nullptr, SQL_DRIVER_NOPROMPT));
        // A data source may have been set up without it, and then no row would ever be committed.
        link.check(odbc.set_connection(link.get(), SQL_ATTR_AUTOCOMMIT,
                                       as_attribute(SQL_AUTOCOMMIT_ON), 0));
    }

    [[nodiscard]] Handle statement() const { return {odbc, SQL_HANDLE_STMT, link_->get()}; }

    void execute(const std::string& sql) const {
        const Handle handle = statement();
        const SQLRETURN result = odbc.execute_text(handle.get(), input(sql), SQL_NTS);
        handle.check(result == SQL_NO_DATA ? SQLRETURN{SQL_SUCCESS} : result);
    }

    [[nodiscard]] bool accepts(const std::string& sql) const {
        return SQL_SUCCEEDED(odbc.execute_text(statement().get(), input(sql), SQL_NTS));
    }

    /// A blank if the database has none, which does no harm around a name.
    [[nodiscard]] std::string identifier_quote() const {
        char quote[8] = "";
        link_->check(odbc.get_information(link_->get(), SQL_IDENTIFIER_QUOTE_CHAR, quote,
                                          sizeof quote, nullptr));
        return quote;
    }

    /// It is `standard` if the driver offers none.
    [[nodiscard]] std::string type_name(SQLSMALLINT type, const char* standard) const {
        const Handle types = statement();
        char name[128] = "";
        SQLLEN length = 0;
        types.check(odbc.list_types(types.get(), type));
        if (SQL_SUCCEEDED(odbc.fetch(types.get()))) {
            types.check(odbc.get_data(types.get(), 1, SQL_C_CHAR, name, sizeof name, &length));
        }
        return name[0] == '\0' ? standard : name;
    }

    const Odbc odbc;

private:
    static SQLPOINTER as_attribute(SQLULEN number) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): ODBC passes numbers in pointers.
        return reinterpret_cast<SQLPOINTER>(number);
    }

    Handle environment_{odbc, SQL_HANDLE_ENV, SQL_NULL_HANDLE};
    std::optional<Handle> link_;
};

class OdbcTable final : public Table {
public:
    OdbcTable(const std::string& connection_string, std::string_view name, Columns columns)
        : database_(connection_string), columns_(columns), lengths_(columns.size()) {
        const Statements sql{name, columns, database_.identifier_quote()};
        if (!database_.accepts(sql.probe())) {
            create(sql);
        }
        find_.check(odbc_.prepare(find_.get(), input(sql.find()), SQL_NTS));
        insert_.check(odbc_.prepare(insert_.get(), input(sql.insert()), SQL_NTS));
    }

    bool contains(std::string_view key) override {
        bind(find_, 0, key);
        find_.check(odbc_.execute(find_.get()));
        const SQLRETURN fetched = odbc_.fetch(find_.get());
        if (fetched != SQL_NO_DATA) {
            find_.check(fetched);
        }
        find_.check(odbc_.reset(find_.get(), SQL_CLOSE));
        return fetched != SQL_NO_DATA;
    }

    void insert(Row row) override {
        for (std::size_t place = 0; place < row.size(); ++place) {
            bind(insert_, place, row[place]);
        }
        insert_.check(odbc_.execute(insert_.get()));
    }

private:
    void create(const Statements& sql) const {
        try {
            database_.execute(sql.create(database_.type_name(SQL_LONGVARCHAR, "CLOB"),
                                         database_.type_name(SQL_LONGVARBINARY, "BLOB")));
        } catch (const std::runtime_error& error) {
            // Another writer may have been quicker.
            if (!database_.accepts(sql.probe())) {
                throw kit::Outage{fmt::format("`{}` fails, and the table cannot be made: {}",
                                              sql.probe(), error.what())};
            }
        }
    }

    void bind(const Handle& statement, std::size_t place, std::string_view value) {
        const Column::Kind kind = columns_[place].kind;
        const SQLSMALLINT our_type = kind == Column::Kind::bytes ? SQL_C_BINARY : SQL_C_CHAR;
        SQLLEN& length = lengths_.at(place);
        length = static_cast<SQLLEN>(value.size());
        statement.check(odbc_.bind(statement.get(), static_cast<SQLUSMALLINT>(place + 1),
                                   SQL_PARAM_INPUT, our_type, sql_type(kind),
                                   std::max<SQLULEN>(value.size(), 1), 0,
                                   input(value.empty() ? "" : value), length, &length));
    }

    Database database_;
    Columns columns_;
    const Odbc& odbc_ = database_.odbc;
    Handle find_ = database_.statement();
    Handle insert_ = database_.statement();
    /// The driver reads these when a statement runs.
    std::vector<SQLLEN> lengths_;
};

}  // namespace

std::unique_ptr<Table> open_odbc_table(const std::string& source, const Login& login,
                                       std::string_view name, Columns columns) {
    return std::make_unique<OdbcTable>(with_login(source, login), name, columns);
}

}  // namespace quoin::database
