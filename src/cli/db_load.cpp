// `quoin db-load`: a worker that inserts each message into a table, exactly once.
//
// The row is committed first, and then the get. A kill between the two brings the message back,
// and its key, which the row holds, shows that only the second commit is left to do.
#include <cstdio>

#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "database/table.hpp"
#include "database/values.hpp"
#include "quoin/worker.hpp"

namespace quoin::cli {
namespace {

constexpr database::Column message_columns[] = {
    {"message_key", 64}, {"msg_id", 48},    {"correl_id", 48},
    {"put_time", 23},    {"msg_format", 8}, {.name = "body", .kind = database::Column::Kind::bytes},
};

/// In ISO 8601, or empty if the message has no time.
std::string put_time(const MQMD& descriptor) {
    const std::string digits =
        database::printable(descriptor.PutDate) + database::printable(descriptor.PutTime);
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

/// Differs for any two messages, and is the same whenever one message is delivered again.
std::string row_key(const kit::Message& message) {
    if (message.token == kit::MessageToken{}) {
        throw kit::Outage{
            "the queue manager gives no message tokens, so twins cannot be told apart"};
    }
    // The token is enough, except that a queue manager restored from a backup gives out again those
    // that it gave after the backup. The rest keeps a new message from passing for one of those.
    const MQMD& descriptor = message.descriptor;
    return database::hex(message.token) +
           database::digest_of(database::hex(descriptor.MsgId) +
                               database::hex(descriptor.CorrelId) + put_time(descriptor) +
                               database::digest_of(message.body));
}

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

void load(kit::Job& job, database::Table& table, bool has_output) {
    const kit::Message& message = job.message();
    const std::string key = row_key(message);
    // The puts come first, because they can still be undone if anything fails.
    if (has_output) {
        job.output(job.original());
    }
    acknowledge(job, key);
    const MQMD& descriptor = message.descriptor;
    if (!table.insert_once({key, database::hex(descriptor.MsgId),
                            database::hex(descriptor.CorrelId), put_time(descriptor),
                            database::printable(descriptor.Format), message.body})) {
        warn(key + " is in the table already, and is not inserted again");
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
        if (const Result<void> valid = database::Statements::check_name(table_, temporary_schema);
            !valid) {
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

    [[nodiscard]] std::unique_ptr<database::Table> open_table(const kit::Config& config) const {
        if (odbc_.empty()) {
            return database::open_sqlite_table(database_, table_, message_columns);
        }
        const database::Login login{std::string{config.database_user()},
                                    std::string{config.database_password()}};
        return database::open_odbc_table(odbc_, login, table_, message_columns);
    }

    [[nodiscard]] int serve(const kit::Config& config) const {
        std::unique_ptr<database::Table> table;
        const bool has_output = !config.output_qname().empty();
        const kit::Worker worker{
            .handle = [&](kit::Job& job) { load(job, *table, has_output); },
            .prepare = [&] { table = open_table(config); },
            .was_handled =
                [&](const kit::Message& message) { return table->contains(row_key(message)); }};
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
