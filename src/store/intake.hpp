// Admits new messages. A put waits here while the disk is behind, which bounds the memory that
// unwritten content takes, and is refused here when the disk is full. Large bodies go into the log
// a piece at a time and in turn, so that they hold up nobody else. Engine thread only.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "store/catalog.hpp"
#include "store/content_cache.hpp"
#include "store/housekeeper.hpp"
#include "store/log.hpp"
#include "store/scratch.hpp"

namespace quoin::store {

class Intake {
public:
    using Staged = Callback<Outcome<const Message*>>;

    struct Parts {
        Runtime& runtime;
        Catalog& catalog;
        Log& log;
        SegmentPool& pool;
        Housekeeper& housekeeper;
        Scratch& scratch;
        ContentCache& cache;
        /// Destroys a message that was never enqueued.
        Callback<const Message&> discard;
    };

    Intake(const Settings& settings, Parts parts) : settings_(settings), parts_(std::move(parts)) {}

    /// See Store::stage.
    void stage(Summary summary, Durability durability, Content content, Staged done);

    /// Admits those that can go on now.
    void advance();

    /// While this is set, persistent messages are refused as if the disk were full, for this cause.
    std::optional<std::string> lack_of_room_elsewhere;

private:
    struct Arrival {
        Message message;
        Content content;
        Staged done;
        std::uint32_t pieces_written = 0;
        /// The catalog's message, once there is one.
        const Message* added = nullptr;
    };

    // These say whether they got anywhere.
    bool step_persistent();
    bool step_transient();

    [[nodiscard]] bool is_short(const Arrival& arrival) const {
        return arrival.content.body.size() <= settings_.piece_bytes();
    }
    /// Long messages give way, so there may be none.
    std::deque<Arrival>::iterator next_persistent();
    bool append_piece(Arrival& arrival);
    void accept(Arrival& arrival);
    void refuse_all(std::deque<Arrival>& line, const std::string& cause);

    const Settings& settings_;
    Parts parts_;
    std::deque<Arrival> persistent_;
    std::deque<Arrival> transient_;
    /// Where the log then ended.
    std::optional<SegmentNumber> last_short_put_;
    bool advancing_ = false;
    /// Kept between pieces to save an allocation.
    Bytes heading_;
};

}  // namespace quoin::store
