// The `log` step. docs/flow-logging.md describes it.
#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "database/table.hpp"
#include "flow/steps/kinds.hpp"

namespace quoin::flow {
namespace {

class LogToBook final : public Step {
public:
    LogToBook(LogTarget target, std::optional<Template> text)
        : target_(std::move(target)), text_(std::move(text)) {}

    const Step* run(Job& job) const override {
        std::optional<std::string> text = text_ ? std::optional{text_->fill(job)} : std::nullopt;
        job.effects.emplace_back(LogEntry{&target_, std::move(text), job.message});
        return next;
    }

    [[nodiscard]] const LogTarget& target() const { return target_; }

private:
    LogTarget target_;
    std::optional<Template> text_;
};

class LogToQueue final : public Step {
public:
    LogToQueue(std::string queue, std::optional<Template> text)
        : queue_(std::move(queue)), text_(std::move(text)) {}

    const Step* run(Job& job) const override {
        job.effects.emplace_back(
            Put{.queue = queue_, .message = text_ ? note_on(job) : copy_of(job.message)});
        return next;
    }

private:
    [[nodiscard]] Message note_on(const Job& job) const {
        Message note;
        note.descriptor.Persistence = job.message.descriptor.Persistence;
        std::ranges::copy(job.message.descriptor.MsgId, note.descriptor.CorrelId);
        note.body = Body::of_text(text_->fill(job));
        return note;
    }

    /// A record must not expire, nor make the sender think that its message has been delivered.
    static Message copy_of(Message message) {
        message.descriptor.Report = MQRO_NONE;
        message.descriptor.Expiry = MQEI_UNLIMITED;
        return message;
    }

    std::string queue_;
    std::optional<Template> text_;
};

/// Rejects those of the keys that are present.
void allow_only_with(std::string_view owner, const Fields& fields,
                     std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (const Yaml* value = fields.find(key)) {
            value->reject(fmt::format("`{}` goes only with {}", key, owner));
        }
    }
}

std::string read_log_path(const Yaml& path, const Builder& builder) {
    if (absl::StrContains(path.text(), "${")) {
        path.reject("a log's path cannot hold pieces of the message: those go in its `text`");
    }
    return builder.read_path(path);
}

std::string read_log_table(const Fields& fields, std::string_view temporary_schema) {
    const Yaml* name = fields.find("table");
    if (name == nullptr) {
        return "flow_log";
    }
    if (const Result<void> valid = database::Statements::check_name(name->text(), temporary_schema);
        !valid) {
        name->reject(valid.error().message);
    }
    return name->text();
}

std::string read_data_source(const Yaml& source) {
    std::string letters = absl::AsciiStrToLower(source.text());
    std::erase_if(letters, absl::ascii_isspace);
    if (letters.empty()) {
        source.reject("`odbc` needs the name of a data source, or a connection string");
    }
    if (absl::StrContains(letters, "pwd=") || absl::StrContains(letters, "password=")) {
        source.reject(
            "a password does not belong in this file: give `user`, with `password_file` or "
            "`password_variable`");
    }
    return source.text();
}

LogTarget read_odbc_target(const Fields& fields, const Builder& builder) {
    LogTarget target{.kind = LogTarget::Kind::odbc,
                     .place = read_data_source(fields.require("odbc")),
                     .table = read_log_table(fields, "pg_temp")};
    const Yaml* user = fields.find("user");
    if (user == nullptr) {
        allow_only_with("`user`", fields, {"password_file", "password_variable"});
        return target;
    }
    target.user = user->text();
    if (const Yaml* file = fields.find("password_file")) {
        if (fields.find("password_variable") != nullptr) {
            file->reject("give either `password_file` or `password_variable`, not both");
        }
        target.password_file = builder.read_path(*file);
    } else if (const Yaml* variable = fields.find("password_variable")) {
        target.password_variable = variable->text();
    }
    return target;
}

LogTarget read_log_target(const Fields& fields, const Builder& builder) {
    if (const Yaml* file = fields.find("file")) {
        const Yaml* sync = fields.find("sync");
        return {.place = read_log_path(*file, builder),
                .is_synced = sync != nullptr && sync->flag()};
    }
    if (const Yaml* file = fields.find("sqlite")) {
        return {.kind = LogTarget::Kind::sqlite,
                .place = read_log_path(*file, builder),
                .table = read_log_table(fields, "temp")};
    }
    return read_odbc_target(fields, builder);
}

void check_log_keys(const Fields& fields) {
    enum Destination : std::uint8_t { file, queue, sqlite, odbc };
    const std::size_t destination = fields.one_of({"file", "queue", "sqlite", "odbc"});
    if (destination != file) {
        allow_only_with("`file`", fields, {"sync"});
    }
    if (destination != sqlite && destination != odbc) {
        allow_only_with("`sqlite` or `odbc`", fields, {"table"});
    }
    if (destination != odbc) {
        allow_only_with("`odbc`", fields, {"user", "password_file", "password_variable"});
    }
}

std::unique_ptr<Step> log_to_book(LogTarget target, std::optional<Template> text,
                                  Builder& builder) {
    auto step = std::make_unique<LogToBook>(std::move(target), std::move(text));
    builder.flow().logs.push_back(&step->target());
    return step;
}

}  // namespace

std::unique_ptr<Step> read_log(const Yaml& value, Builder& builder) {
    if (value.is_scalar()) {
        return log_to_book({.place = read_log_path(value, builder)}, std::nullopt, builder);
    }
    const Fields fields{value,
                        {"file", "queue", "sqlite", "odbc", "text", "sync", "table", "user",
                         "password_file", "password_variable"}};
    check_log_keys(fields);
    std::optional<Template> text;
    if (const Yaml* given = fields.find("text")) {
        text = builder.read_template(*given);
    }
    if (const Yaml* queue = fields.find("queue")) {
        const std::string& name = read_queue_name(*queue);
        builder.use_queue({QueueUse::Role::output, name}, *queue);
        return std::make_unique<LogToQueue>(name, std::move(text));
    }
    return log_to_book(read_log_target(fields, builder), std::move(text), builder);
}

}  // namespace quoin::flow
