#include "server/log.hpp"

#include <poll.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <climits>
#include <optional>
#include <string>

#include <absl/strings/ascii.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include "server/json_log.hpp"

namespace quoin::server {
namespace {

using Entry = spdlog::details::log_msg;

std::string_view json_level(spdlog::level::level_enum level) {
    if (level == spdlog::level::info) {
        return "INFO";
    }
    return level == spdlog::level::warn ? "WARNING" : "ERROR";
}

class JsonFormatter final : public spdlog::formatter {
public:
    explicit JsonFormatter(LogOrigin origin) : origin_(std::move(origin)) {}

    void format(const Entry& entry, spdlog::memory_buf_t& output) override {
        output.append(json_entry(origin_, std::chrono::floor<WallTime::duration>(entry.time),
                                 json_level(entry.level),
                                 {entry.payload.data(), entry.payload.size()}, PIPE_BUF));
    }

    [[nodiscard]] std::unique_ptr<formatter> clone() const override {
        return std::make_unique<JsonFormatter>(origin_);
    }

private:
    LogOrigin origin_;
};

std::unique_ptr<spdlog::formatter> make_formatter(const LogStyle& style) {
    if (style.format == LogFormat::json) {
        utsname system{};
        uname(&system);
        return std::make_unique<JsonFormatter>(
            LogOrigin{style.queue_manager, system.nodename, getpid()});
    }
    return std::make_unique<spdlog::pattern_formatter>("%Y-%m-%dT%H:%M:%S.%eZ %-8l %v",
                                                       spdlog::pattern_time_type::utc);
}

/// A client chooses some of what is logged, and must not be able to forge a line or steer a
/// terminal. With its prefix, the result fits in one write to a pipe.
std::string one_line(std::string_view text) {
    constexpr std::size_t longest = PIPE_BUF - 96;
    std::string line;
    for (const char character : text) {
        if (line.size() >= longest) {
            return line + "...";
        }
        const auto code = static_cast<unsigned char>(character);
        if (code < ' ' || code == 0x7F) {
            line += fmt::format("\\x{:02X}", code);
        } else {
            line += character;
        }
    }
    return line;
}

class Log : public Diagnostics {
public:
    void information(std::string_view text) final { add(spdlog::level::info, text); }
    void warning(std::string_view text) final { add(spdlog::level::warn, text); }
    void error(std::string_view text) final { add(spdlog::level::err, text); }

    void fatal(std::string_view text) final {
        add(spdlog::level::critical, text);
        // As in a crash: nothing more is written or confirmed, and recovery knows what to do.
        _exit(fatal_exit_code);
    }

protected:
    [[nodiscard]] bool is_losing_entries() const { return lost_ > 0; }

private:
    virtual bool try_to_write(const Entry& entry) = 0;

    void add(spdlog::level::level_enum level, std::string_view text) {
        if (lost_ > 0) {
            const auto notice = fmt::format("{} entries could not be written to this log", lost_);
            if (!try_to_write({{}, spdlog::level::warn, notice})) {
                ++lost_;
                return;
            }
            lost_ = 0;
        }
        if (!try_to_write({{}, level, one_line(text)})) {
            ++lost_;
        }
    }

    std::size_t lost_ = 0;
};

/// spdlog's own sink for standard output would wait for ever on a pipe that nobody reads.
class DescriptorLog final : public Log {
public:
    DescriptorLog(int descriptor, const LogStyle& style)
        : descriptor_(descriptor), formatter_(make_formatter(style)) {}

private:
    bool try_to_write(const Entry& entry) override {
        constexpr int patience_milliseconds = 250;
        spdlog::memory_buf_t line;
        formatter_->format(entry, line);
        pollfd room{.fd = descriptor_, .events = POLLOUT};
        return poll(&room, 1, is_losing_entries() ? 0 : patience_milliseconds) == 1 &&
               write(descriptor_, line.data(), line.size()) == static_cast<ssize_t>(line.size());
    }

    int descriptor_;
    std::unique_ptr<spdlog::formatter> formatter_;
};

class FileLog final : public Log {
public:
    FileLog(std::string path, LogStyle style) : path_(std::move(path)), style_(std::move(style)) {}

private:
    bool try_to_write(const Entry& entry) override {
        constexpr std::size_t older_files = 2;
        const auto now = std::chrono::steady_clock::now();
        if (!file_ && now < next_attempt_) {
            return false;
        }
        try {
            if (!file_) {
                file_.emplace(path_, log_file_bytes, older_files);
                file_->set_formatter(make_formatter(style_));
            }
            file_->log(entry);
            file_->flush();
            return true;
        } catch (const spdlog::spdlog_ex&) {
            // A sink that has failed may have no file, and spdlog sleeps while it tries for one.
            file_.reset();
            next_attempt_ = now + std::chrono::seconds{1};
            return false;
        }
    }

    std::string path_;
    LogStyle style_;
    std::optional<spdlog::sinks::rotating_file_sink_st> file_;
    std::chrono::steady_clock::time_point next_attempt_;
};

}  // namespace

Result<LogFormat> log_format_named(std::string_view name) {
    const std::string word = absl::AsciiStrToLower(std::string{name});
    if (word != "text" && word != "json") {
        return fail(fmt::format("'{}' is not a log format; there are text and json", name));
    }
    return word == "json" ? LogFormat::json : LogFormat::text;
}

std::unique_ptr<Diagnostics> log_to_descriptor(int descriptor, const LogStyle& style) {
    return std::make_unique<DescriptorLog>(descriptor, style);
}

std::unique_ptr<Diagnostics> log_to_file(const std::filesystem::path& path, const LogStyle& style) {
    return std::make_unique<FileLog>(path, style);
}

std::filesystem::path log_path(const std::filesystem::path& folder) {
    return folder / "errors" / "quoin.log";
}

}  // namespace quoin::server
