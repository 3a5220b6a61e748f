#include "replica/feed.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::replica {

void Feed::offer(const RaftMessage& append) {
    const std::uint64_t base = log_.history().base().index;
    if (stage_ == Stage::unstarted || append.index > wanted_ || sent_ < base) {
        restart();
        if (append.index < base) {
            return;  // The library has yet to hear that these are forgotten.
        }
        stage_ = Stage::probing;
        start_ = sent_ = wanted_ = append.index;
    }
    term_ = append.term;
    wanted_ = std::max(wanted_, append.index + append.entry_count);
    const std::uint64_t before = sent_;
    pump();
    if (sent_ == before) {
        send({}, sent_);
    }
}

void Feed::note(const RaftMessage& result) {
    if (result.rejected_index != 0) {
        restart();
    } else if (stage_ != Stage::unstarted) {
        held_ = is_in_step() ? std::max(held_, result.index) : result.index;
        stage_ = Stage::in_step;
        // It has these from a copy.
        if (held_ > sent_ && held_ <= log_.history().last_index()) {
            reading_.reset();
            sent_ = held_;
            wanted_ = std::max(wanted_, sent_);
        }
        pump();
    }
}

void Feed::restart() {
    stage_ = Stage::unstarted;
    reading_.reset();
}

void Feed::expect(std::uint64_t index) {
    if (!is_in_step()) {
        held_ = index;
    }
}

bool Feed::is_close_behind() const {
    return is_in_step() && held_ >= log_.history().base().index &&
           log_.bytes_after(held_) <= window();
}

bool Feed::may_send() const {
    if (reading_ || sent_ >= wanted_ || sent_ < log_.history().base().index) {
        return false;
    }
    if (!is_in_step()) {
        return sent_ == start_;
    }
    return log_.bytes_after(std::min(held_, sent_)) - log_.bytes_after(sent_) < window();
}

std::uint64_t Feed::end_of_next_frame() const {
    const std::uint64_t first = sent_ + 1;
    // One entry is enough to find out whether the logs match.
    std::uint64_t limit = is_in_step() ? wanted_ : first;
    if (first < log_.first_recent()) {
        limit = std::min(limit, log_.first_recent() - 1);
    }
    std::uint64_t last = first;
    for (std::size_t size = 0; last < limit; ++last) {
        size += log_.history().extent_of(last).length;
        if (size >= log_.settings().write_bytes()) {
            break;
        }
    }
    return last;
}

void Feed::pump() {
    while (may_send()) {
        const std::uint64_t last = end_of_next_frame();
        if (const std::optional<ByteView> entries = log_.recent(sent_ + 1, last)) {
            send(*entries, last);
        } else {
            read_and_send(last);
        }
    }
}

void Feed::read_and_send(std::uint64_t last) {
    reading_ = std::make_shared<bool>();
    log_.read(
        sent_ + 1, last,
        [this, last, token = std::weak_ptr{reading_}](const Result<Bytes>& entries) {
            if (token.expired()) {
                return;
            }
            reading_.reset();
            if (!entries) {
                surroundings_.log.warning(fmt::format("Replica {} cannot catch up from the log: {}",
                                                      peer.name, entries.error().message));
            }
            if (!entries || sent_ < log_.history().base().index) {
                restart();
                return;
            }
            send(*entries, last);
            pump();
        });
}

void Feed::send(ByteView entries, std::uint64_t last) {
    surroundings_.send(peer, RaftFrame{{.type = raft_type_append,
                                        .term = term_,
                                        .index = sent_,
                                        .index_term = log_.history().number_of(sent_).term,
                                        .commit_index = log_.agreed_index()},
                                       entries});
    sent_ = last;
}

}  // namespace quoin::replica
