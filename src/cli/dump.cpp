// `quoin dump`: writes a queue's messages to a file, in the format of IBM's dmpmqmsg.
#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/output_file.hpp"
#include "cli/transfer/transfer.hpp"
#include "dump/writer.hpp"

namespace quoin::cli {
namespace {

class Dump final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options = choice_.declare("Stop after this many messages");
        options.insert(
            options.end(),
            {
                {"FILE", &path_, "A new file; - is standard output", {}, Presence::required},
                {"--remove", &removes_, "Take each message off the queue once it is on disk"},
                {"--overwrite", &overwrites_, "Replace the file if it exists"},
                {"--text", &as_text_, "Write printable data as text, to be read and edited"},
            });
        options_.declare(options);
        return {.name = "dump",
                .summary = "Write a queue's messages to a file",
                .options = std::move(options),
                .details = R"(The file has the format of IBM's dmpmqmsg, and 'quoin load' reads it.

Examples:
  quoin dump ORDERS orders.dump
  quoin dump DEV.DEAD.LETTER.QUEUE dead.dump --remove --text
  quoin dump ORDERS - | gzip > orders.dump.gz

Exit codes: 0 done, 1 failed or interrupted, 2 bad command line.)"};
    }

    int run() override {
        if (const auto read = choice_.read_identifiers(); !read) {
            return complain("dump", read.error(), exit_misused);
        }
        const auto exit_code = connect(choice_.destination).and_then([&](const Session& session) {
            const Reading reading = removes_ ? Reading::get_under_syncpoint : Reading::browse;
            // The file comes last, so that a mistyped queue overwrites nothing.
            return Source::open(session, choice_, reading).and_then([&](Source source) {
                return create_file().map([&] { return dump_all(session, source); });
            });
        });
        return exit_code ? *exit_code : complain("dump", exit_code.error());
    }

private:
    Result<void> create_file() {
        if (path_ == "-") {
            return {};
        }
        if (!overwrites_ && is_taken(path_)) {
            return fail(path_ + " exists; --overwrite replaces it");
        }
        using enum OutputFile::IfExists;
        return OutputFile::create(path_, overwrites_ ? overwrite : refuse)
            .map([&](OutputFile file) { file_.emplace(std::move(file)); });
    }

    int dump_all(const Session& session, Source& source) {
        Transfer transfer{session, options_, "Dumped", 1};
        const StandardOutput standard_output;
        const Output& output = file_ ? file_->output() : standard_output;
        unwritten_ = dump::heading(session.queue_manager_name().value_or(""), choice_.queue);
        const auto add = [&](const Message& message) {
            using enum dump::DataStyle;
            dump::append_message(unwritten_, message.descriptor, message.body,
                                 as_text_ ? text_where_printable : hexadecimal);
            return unwritten_.size() < write_size ? Result<void>{} : write(output);
        };
        const auto settle = [&] {
            return write(output)
                .and_then([&] { return removes_ ? output.await_reader() : Result<void>{}; })
                .and_then([&] { return output.make_durable(); })
                .and_then([&] {
                    kept_size_ = written_size_;  // A commit that fails may yet have been made.
                    return transfer.commit();
                });
        };
        const auto outcome =
            transfer.pump(source, choice_, choice_.count.value_or(INT64_MAX), add, settle);
        if (!outcome && file_) {
            file_->cut_back(kept_size_);
        }
        const std::string route =
            fmt::format("from {} to {}", choice_.queue, file_ ? path_ : "standard output");
        return transfer.finish("dump", outcome, route,
                               fmt::format("The rest are still on {}.", choice_.queue));
    }

    Result<void> write(const Output& output) {
        written_size_ += std::ssize(unwritten_);
        return output.write(std::exchange(unwritten_, {}));
    }

    static constexpr std::size_t write_size = 256 * 1024;

    Choice choice_;
    std::string path_;
    bool removes_ = false;
    bool overwrites_ = false;
    bool as_text_ = false;
    TransferOptions options_;

    std::optional<OutputFile> file_;
    std::string unwritten_;
    std::int64_t written_size_ = 0;
    /// What follows this in the file is still on the queue, and would be there twice after a load.
    std::int64_t kept_size_ = 0;
};

}  // namespace

std::unique_ptr<Subcommand> make_dump() {
    return std::make_unique<Dump>();
}

}  // namespace quoin::cli
