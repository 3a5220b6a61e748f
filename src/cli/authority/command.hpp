// What setmqaut, dspmqaut and dmpmqaut have in common. Each is another spelling of MQSC.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/control.hpp"
#include "cli/messaging/session.hpp"
#include "security/authority.hpp"

namespace quoin::cli {

/// From a word of `-t`, such as `q` or `queue`.
std::optional<security::ObjectType> object_type_spelled(std::string_view word);

/// As these commands write them, such as `get browse`. Each follows `separator`.
std::string list_of(security::Authorities authorities, std::string_view separator);

class AuthorityCommand : public ControlCommand {
protected:
    // IBM's exit codes.
    static constexpr ExitCode unknown_object{133};
    static constexpr ExitCode unexpected_name{145};
    static constexpr ExitCode missing_name{146};
    static constexpr ExitCode missing_type{147};
    static constexpr ExitCode invalid_type{148};
    static constexpr ExitCode missing_entity{149};
    static constexpr ExitCode missing_authority{150};
    static constexpr ExitCode invalid_authority{151};

    [[nodiscard]] Usage usage_for(std::string_view name, std::string_view summary,
                                  std::string_view details);

    /// The MQSC for `-t` and `-n`, the second of which is called `keyword`.
    [[nodiscard]] ControlResult<std::string> require_object(std::string_view keyword) const;
    [[nodiscard]] ControlResult<security::ObjectType> require_type() const;

    /// The MQSC for each `-p` and `-g`.
    [[nodiscard]] std::vector<std::string> entities() const;

    /// Connects if need be, and gives the response to a command that succeeded.
    ControlResult<std::string> ask(const std::string& command);

    [[nodiscard]] const std::optional<std::string>& profile() const { return profile_; }
    [[nodiscard]] bool has_type() const { return type_.has_value(); }
    /// Of the only one. There must be one.
    [[nodiscard]] const std::string& entity_name() const {
        return principals_.empty() ? groups_.front() : principals_.front();
    }

private:
    std::optional<std::string> queue_manager_;
    std::optional<std::string> profile_;
    std::optional<std::string> type_;
    std::optional<std::string> component_;
    std::vector<std::string> principals_;
    std::vector<std::string> groups_;
    std::optional<Session> session_;
};

}  // namespace quoin::cli
