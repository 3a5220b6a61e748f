// `quoin db-load`: a worker that inserts each message into a table, exactly once.
//
// The row is committed first, and then the get. A kill between the two brings the message back,
// and its key, which the row holds, shows that only the second commit is left to do.
#include <cstdio>

#include <fmt/core.h>

#include "cli/loading/table.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

/// It cannot fail, or a full disk under the log would set good messages aside.
void warn(const std::string& line) {
    static_cast<void>(std::fprintf(stderr, "%s\n", line.c_str()));
}

/// The sender's reply queue may have gone, and that is no reason to refuse its data.
void acknowledge(kit::Job& job, const std::string& key) {
    try {
        job.reply({key});
    } catch (const kit::Error& error) {
        // A commit would still work then, and the reply would be lost.
        if (error.reason() == MQRC_Q_MGR_QUIESCING) {
            throw;
        }
        warn(fmt::format("No reply is sent for {}: {}", key, escaped(error.what())));
    }
}

/// Says whether the row is new.
bool insert_once(Table& table, const Row& row) {
    if (table.contains(row.key())) {
        return false;
    }
    try {
        table.insert(row);
        return true;
    } catch (const kit::Outage&) {
        throw;
    } catch (const std::runtime_error&) {
        // A server may finish the insert of a loader that was killed, just after we have looked.
        if (table.contains(row.key())) {
            return false;
        }
        throw;
    }
}

void load(kit::Job& job, Table& table, bool has_output) {
    const Row row = Row::of(job.message());
    // The puts come first, because they can still be undone if anything fails.
    if (has_output) {
        job.output(job.original());
    }
    acknowledge(job, row.key());
    if (!insert_once(table, row)) {
        warn(row.key() + " is in the table already, and is not inserted again");
    }
}

class DbLoad final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "db-load",
            .summary = "Insert each message of a queue into a database table, exactly once",
            .options =
                {
                    {"TRIGGER", &trigger_, "The MQTMC2, which a trigger monitor supplies"},
                    {"-c,--config", &config_, "The worker's configuration", "FILE",
                     Presence::required},
                    {"--database", &database_, "An SQLite database, which is made if missing",
                     "FILE"},
                    {"--odbc", &odbc_, "Another database: a data source or a connection string",
                     "SOURCE"},
                    {"--table", &table_, "The table, if not `messages`; it is made if missing",
                     "NAME"},
                },
            .details =
                R"(It ends when the queue has been empty for sleep_time. The login for ODBC is database_login.

  quoin db-load --config orders.conf --database orders.db
  quoin db-load --config orders.conf --odbc warehouse --table sales.orders

Exit codes: 0 drained or stopped, 1 failed, 2 bad command line or configuration.)"};
    }

    int run() override {
        if (database_.empty() == odbc_.empty()) {
            return misuse("give either --database FILE or --odbc SOURCE");
        }
        const std::string_view temporary_schema = odbc_.empty() ? "temp" : "pg_temp";
        if (const Result<void> valid = Statements::check_name(table_, temporary_schema); !valid) {
            return misuse(valid.error().message);
        }
        try {
            return serve(kit::read_config_file(config_));
        } catch (const kit::ConfigError& error) {
            return misuse(error.what());
        }
    }

private:
    static int misuse(std::string message) {
        return complain("db-load", Error{std::move(message)}, exit_misused);
    }

    [[nodiscard]] int serve(const kit::Config& config) const {
        std::unique_ptr<Table> table;
        const bool has_output = !config.output_qname().empty();
        const kit::Worker worker{
            .handle = [&](kit::Job& job) { load(job, *table, has_output); },
            .prepare =
                [&] {
                    table = odbc_.empty() ? open_sqlite_table(database_, table_)
                                          : open_odbc_table(odbc_, config, table_);
                },
            .was_handled =
                [&](const kit::Message& message) { return table->contains(Row::key_of(message)); }};
        return kit::run_worker(config, worker, trigger_);
    }

    std::string trigger_;
    std::string config_;
    std::string database_;
    std::string odbc_;
    std::string table_ = "messages";
};

}  // namespace

std::unique_ptr<Subcommand> make_db_load() {
    return std::make_unique<DbLoad>();
}

}  // namespace quoin::cli
