// Which rounds of one junction can end, judged by what has been seen on its two queues. It only
// saves searching: all that it knows can be seen again after a restart, and whoever acts on it
// finds out from the queues themselves. It does no I/O.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "flow/running/round.hpp"

namespace quoin::flow {

struct Due {
    /// Unset for a reply that no flow has asked for.
    std::optional<Round> round;
    /// The replies that have been seen.
    std::vector<kit::MessageToken> replies = {};
    /// The round's state was missing some time ago, so any of these that remain are unwanted.
    bool is_last_look = false;
};

class Agenda {
public:
    /// How long another instance may take between its get of a state and its gets of the replies.
    static constexpr std::chrono::seconds grace{2};

    /// With `own_run`, the rounds of other processes are left to them until they are overdue, since
    /// only they can answer their callers.
    explicit Agenda(std::optional<std::uint64_t> own_run) : own_run_(own_run) {}

    void note_state(const Round& round) { progress_of(round); }

    /// Gives what this reply makes due, if anything.
    std::optional<Due> note_reply(const kit::MessageId& correlation_id,
                                  const kit::MessageToken& token);

    void look_again(Due due, Moment now);

    /// Gives something whose time has come, if anything.
    std::optional<Due> take_overdue(Moment now);

private:
    struct Progress {
        std::vector<bool> has_come;
        std::size_t missing;
        std::vector<kit::MessageToken> replies = {};
    };

    /// When it is due at the latest.
    using Key = std::pair<Moment, Round>;

    [[nodiscard]] bool is_foreign(const Round& round) const {
        return own_run_ && round.run != *own_run_;
    }
    [[nodiscard]] Key key_of(const Round& round) const;
    Progress& progress_of(const Round& round);
    Due take(const Key& key);

    std::optional<std::uint64_t> own_run_;
    std::map<Key, Progress> rounds_;
    std::deque<std::pair<Moment, Due>> doubts_;
};

}  // namespace quoin::flow
