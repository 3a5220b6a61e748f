// Stands between the log and whatever a client can provoke, so that no client can flood the log.
// Entries that differ only in their digits are of one kind. What is left out is counted, and the
// counts are logged when the minute is over.
//
// The server owns it, and the runtime and the log outlive it. Engine thread only.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "base/diagnostics.hpp"
#include "base/runtime.hpp"
#include "rest/console/notices.hpp"

namespace quoin::server {

class Throttle final : public Diagnostics {
public:
    static constexpr std::chrono::minutes period{1};
    static constexpr std::size_t most_of_a_kind = 20;
    /// For each severity, so that refusals never crowd out an error. Wrong passwords, other refused
    /// logins and other refusals of authority count as three more, so that no flood hides them.
    static constexpr std::size_t most_in_all = 300;

    Throttle(Runtime& runtime, Diagnostics& log) : runtime_(runtime), log_(log) {}
    ~Throttle() override { end_period(); }

    Throttle(const Throttle&) = delete;
    Throttle& operator=(const Throttle&) = delete;

    void information(std::string_view text) override { pass(information_, text); }
    void warning(std::string_view text) override;
    void error(std::string_view text) override { pass(errors_, text); }
    void fatal(std::string_view text) override { log_.fatal(text); }

    [[nodiscard]] const rest::Notices& notices() const { return notices_; }

    /// Logs the counts now.
    void end_period();

private:
    struct Kind {
        std::size_t logged = 0;
        std::size_t left_out = 0;
        std::string latest;
    };

    struct Severity {
        void (Diagnostics::*write)(std::string_view);
        std::map<std::size_t, Kind> kinds = {};
        std::size_t logged = 0;
        std::size_t others_left_out = 0;
    };

    void pass(Severity& severity, std::string_view text);
    void summarise(Severity& severity);

    Runtime& runtime_;
    Diagnostics& log_;
    Severity information_{&Diagnostics::information};
    Severity warnings_{&Diagnostics::warning};
    Severity wrong_passwords_{&Diagnostics::warning};
    Severity refused_logins_{&Diagnostics::warning};
    Severity refused_calls_{&Diagnostics::warning};
    Severity errors_{&Diagnostics::error};
    std::optional<TimerId> timer_;
    rest::Notices notices_;
};

}  // namespace quoin::server
