#include "flow/logging/logbook.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/escaping.hpp"
#include "base/time.hpp"
#include "database/table.hpp"
#include "database/values.hpp"
#include "document/text_file.hpp"
#include "flow/failure.hpp"
#include "flow/logging/line_file.hpp"
#include "flow/logging/wording.hpp"

namespace quoin::flow {
namespace {

/// A backslash is doubled, so that no text can pass for an escape.
std::string as_line(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) {
        return escaped(text, Layout::one_line);
    }
    return escaped(absl::StrReplaceAll({text.data(), text.size()}, {{"\\", "\\\\"}}),
                   Layout::one_line);
}

constexpr database::Column log_columns[] = {
    {"log_key", 32},
    {"log_time", 27},
    {.name = "flow", .kind = database::Column::Kind::long_text},
    {"msg_id", 48},
    {"correl_id", 48},
    {.name = "entry", .kind = database::Column::Kind::long_text},
    {.name = "body", .kind = database::Column::Kind::bytes},
};

std::string time_of_entry() {
    using namespace std::chrono;
    const WallTime now = floor<microseconds>(system_clock::now());
    const CalendarTime parts = calendar_time(now);
    return fmt::format("{}T{:02}:{:02}:{:02}.{:06}Z", attribute_date(now), parts.hour, parts.minute,
                       parts.second, (now - floor<seconds>(now)).count());
}

std::string database_password(const LogTarget& target) {
    if (!target.password_variable.empty()) {
        const char* password = std::getenv(target.password_variable.c_str());
        if (password == nullptr) {
            throw Outage{"the environment has no " + target.password_variable};
        }
        return password;
    }
    if (target.password_file.empty()) {
        return {};
    }
    constexpr std::size_t longest_file = 4096;
    const Result<std::string> text = document::read_text_file(target.password_file, longest_file);
    if (!text) {
        throw Outage{text.error().message};
    }
    return text->substr(0, text->find('\n'));
}

/// What keeps a table from opening is never the fault of an entry.
std::unique_ptr<database::Table> open_log_table(const LogTarget& target) {
    database::Login login{.user = target.user};
    try {
        if (target.kind == LogTarget::Kind::sqlite) {
            return database::open_sqlite_table(target.place, target.table, log_columns);
        }
        login.password = database_password(target);
        return database::open_odbc_table(target.place, login, target.table, log_columns);
    } catch (const std::runtime_error& error) {
        // A driver that cannot make sense of a connection string may quote it.
        throw Outage{fmt::format("cannot open {}: {}", target.title(),
                                 absl::StrReplaceAll(error.what(), {{login.password, "..."}}))};
    }
}

/// One file or table.
class Book {
public:
    explicit Book(const LogTarget& target) : target_(&target) {
        if (target.kind == LogTarget::Kind::file) {
            file_.emplace(target.place, target.is_synced);
        } else {
            table_ = open_log_table(target);
        }
    }

    [[nodiscard]] bool serves(const LogTarget& target) const { return *target_ == target; }

    void write(std::string_view flow_name, std::string_view key, const LogEntry& entry) {
        const Wording wording = Wording::of(entry);
        if (file_) {
            file_->append(fmt::format("{} {} {} {}{}{}\n", time_of_entry(), flow_name, key,
                                      as_line(wording.text), entry.text ? "" : " ",
                                      as_line(wording.body)));
        } else {
            insert(flow_name, key, entry.message.descriptor, wording);
        }
    }

private:
    void insert(std::string_view flow_name, std::string_view key, const MQMD& descriptor,
                const Wording& wording) {
        if (!table_) {
            table_ = open_log_table(*target_);
        }
        try {
            table_->insert_once({key, time_of_entry(), flow_name, database::hex(descriptor.MsgId),
                                 database::hex(descriptor.CorrelId),
                                 is_text(wording.text) ? wording.text : escaped(wording.text),
                                 wording.body});
        } catch (const Outage& outage) {
            // The connection may be broken, so the next try makes a new one.
            table_.reset();
            throw Outage{fmt::format("cannot write to {}: {}", target_->title(), outage.what())};
        } catch (const std::runtime_error& error) {
            throw Failure{Failure::Blame::flow,
                          fmt::format("{} refuses the entry: {}", target_->title(), error.what())};
        }
    }

    const LogTarget* target_;
    std::optional<LineFile> file_;
    std::unique_ptr<database::Table> table_;
};

}  // namespace

std::string LogTarget::title() const {
    return kind == Kind::file ? "the file " + place
                              : fmt::format("the table {} of {}", table, place);
}

struct Logbook::Books {
    /// Steps that log to the same place share a book, and so a connection.
    Book& book_for(const LogTarget& target) {
        const auto found =
            std::ranges::find_if(open, [&](const Book& book) { return book.serves(target); });
        return found == open.end() ? open.emplace_back(target) : *found;
    }

    std::string flow_name;
    std::vector<Book> open;
};

Logbook::Logbook(const std::string& flow_name, std::span<const LogTarget* const> targets)
    : books_(std::make_unique<Books>()) {
    books_->flow_name = flow_name;
    for (const LogTarget* target : targets) {
        books_->book_for(*target);
    }
}

Logbook::~Logbook() = default;

void Logbook::write(const LogEntry& entry, std::string_view occasion) {
    const std::string key = database::digest_of(fmt::format("{} {}", books_->flow_name, occasion));
    books_->book_for(*entry.target).write(books_->flow_name, key, entry);
}

}  // namespace quoin::flow
