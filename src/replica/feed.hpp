// Carries a leader's entries to one other replica.
//
// The library says which entries to send, however many and however often. This sends each once on
// a link, from memory or from the disk, in frames of a bounded size and only so far ahead.
#pragma once

#include <cstdint>
#include <memory>

#include "replica/surroundings.hpp"
#include "store/replicated_log.hpp"

namespace quoin::replica {

class Feed {
public:
    Feed(const Surroundings& surroundings, store::ReplicatedLog& log, const Peer& fed)
        : peer(fed), surroundings_(surroundings), log_(log), held_(log.history().base().index) {}

    /// Takes an append from the library.
    void offer(const RaftMessage& append);

    /// Takes its result, before the library does.
    void note(const RaftMessage& result);

    /// Forgets what it has sent, as when the link has ended.
    void restart();

    /// The peer is being given a copy of the log up to here.
    void expect(std::uint64_t index);

    /// Whether the peer has accepted anything since the last restart.
    [[nodiscard]] bool is_in_step() const { return stage_ == Stage::in_step; }

    /// The last entry that the peer has synced. Unless it is in step, only a guess.
    [[nodiscard]] std::uint64_t held() const { return held_; }

    /// Whether all that it lacks could be on its way at once.
    [[nodiscard]] bool is_close_behind() const;

    const Peer& peer;

private:
    enum class Stage : std::uint8_t { unstarted, probing, in_step };

    [[nodiscard]] std::uint64_t window() const { return 8 * log_.settings().write_bytes(); }
    [[nodiscard]] bool may_send() const;
    [[nodiscard]] std::uint64_t end_of_next_frame() const;
    void pump();
    void read_and_send(std::uint64_t last);
    void send(ByteView entries, std::uint64_t last);

    const Surroundings& surroundings_;
    store::ReplicatedLog& log_;
    Stage stage_ = Stage::unstarted;
    std::uint64_t term_ = 0;
    std::uint64_t held_;
    /// The entry after which it began to send.
    std::uint64_t start_ = 0;
    std::uint64_t sent_ = 0;
    std::uint64_t wanted_ = 0;
    /// Set while the disk is being read for it.
    std::shared_ptr<void> reading_;
};

}  // namespace quoin::replica
