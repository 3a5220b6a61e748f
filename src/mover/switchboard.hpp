// Knows every instance of every message channel: which are started, which have a socket, and how
// the last of each ended. Engine thread only.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "mover/service.hpp"
#include "mover/started_channel.hpp"

namespace quoin::engine {
struct ChannelRun;
}

namespace quoin::mover {

class Run;

/// How a run, or a call that came to nothing, has ended.
struct Ending {
    Status status;
    bool was_dialed = false;
    bool has_run = false;
    std::optional<Trouble> trouble;
};

engine::ChannelRun for_events(const Status& status);

class Switchboard {
public:
    Switchboard(const Surroundings& surroundings, Dialer& dialer)
        : surroundings_(surroundings), dialer_(dialer) {}

    [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
    [[nodiscard]] Dialer& dialer() const { return dialer_; }
    [[nodiscard]] bool is_quiescing() const { return is_quiescing_; }
    [[nodiscard]] bool is_quiet() const { return runs_.empty(); }
    [[nodiscard]] std::optional<Profile> find(const ChannelName& channel) const;
    [[nodiscard]] bool is_stopped(const ChannelName& channel) const;
    [[nodiscard]] bool has_run(const ChannelName& channel) const;
    /// Whether a run has got past its greeting. One that has not may yet come to nothing.
    [[nodiscard]] bool is_at_work(const ChannelName& channel) const;
    [[nodiscard]] bool is_active(const ChannelName& channel) const;

    // statuses.cpp.

    [[nodiscard]] std::vector<Status> statuses() const;

    // What runs tell and ask.

    void enrol(Run& run) { runs_.push_back(&run); }
    void strike_off(Run& run) { std::erase(runs_, &run); }
    /// Ends the instance whose place this one takes. An older one's socket may be dead without its
    /// knowing, and it must commit nothing after this one has begun.
    Checked<void> make_way_for(const Run& run);
    void note_running(const Run& run);
    void note_end(const Ending& ending);
    void call_back(const ChannelName& channel);
    /// The remains of the connection that last read a channel's transmission queue.
    std::weak_ptr<const void>& reader_of(const ChannelName& channel) { return readers_[channel]; }

    // commands.cpp. See Service.

    void resume();
    /// As START CHANNEL, but not for a channel that is stopped or active.
    void trigger(const ChannelName& channel);
    Obeyed start(const ChannelName& channel);
    Obeyed stop(const ChannelName& channel, const StopOrder& order);
    Obeyed reset(const ChannelName& channel, std::int32_t sequence_number);
    Obeyed resolve(const ChannelName& channel, bool commits);
    void forget(const ChannelName& channel);
    void quiesce();

    // cluster_senders.cpp. See engine::ChannelDriver.

    void hasten(const ChannelName& channel);
    void withdraw(const ChannelName& channel);
    /// Follows any change to a channel. If that is a cluster-sender, this keeps it calling for as
    /// long as it is in doubt, ends it if it has lapsed, and tells the engine its condition.
    void review(const ChannelName& channel);
    /// Whether it is a cluster-sender that has lapsed, or got another partner or queue, since it
    /// called.
    [[nodiscard]] bool is_outdated(const Run& run) const;

private:
    [[nodiscard]] std::vector<Run*> runs_of(const ChannelName& channel) const;
    [[nodiscard]] bool is_in_doubt(const ChannelName& channel) const;
    [[nodiscard]] std::set<ChannelName> channels_to_show() const;
    [[nodiscard]] std::optional<Status> status_without_run(const Profile& channel) const;
    void add_saved_state(Status& status, const Profile& channel) const;
    void begin(const Profile& channel);
    Obeyed start_lapsed(const ChannelName& channel);
    /// Says whether it had been started.
    bool retire(const ChannelName& channel);
    /// Says whether that is a change.
    Outcome<bool> set_stopped(const ChannelName& channel, bool is_stopped);
    void set_resumes(const ChannelName& channel, bool resumes);
    /// Gives the MQRQ_ qualifier of its event.
    std::int32_t decide_what_follows(const Ending& ending);
    void record(const Ending& ending, std::int32_t qualifier);

    Surroundings surroundings_;
    Dialer& dialer_;
    /// In the order in which they came.
    std::vector<Run*> runs_;
    std::map<ChannelName, StartedChannel> started_;
    /// Of each channel whose last instance ended with an error.
    std::map<ChannelName, Status> failures_;
    std::map<ChannelName, std::weak_ptr<const void>> readers_;
    bool is_quiescing_ = false;
};

}  // namespace quoin::mover
