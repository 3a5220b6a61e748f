// What applications have been told, and so what they may and must see next. It knows nothing of
// logs or checkpoints: only messages, and the units of work that put and got them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "engine/requests.hpp"

namespace quoin::simulation {

/// The queue manager has broken a promise.
struct Violation : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void expect(bool holds, const char* promise, std::uint64_t message = 0);

enum class Fate : std::uint8_t {
    open,
    /// It is a branch that is prepared, or may be. Its messages stay hidden, through a crash too.
    prepared,
    /// It was asked for and not confirmed, so either outcome is allowed, but only as a whole.
    committing,
    /// Someone has seen one of its messages. It must survive, though its owner has yet to hear.
    revealed,
    committed,
    backing_out,
    backed_out,
};

struct UnitState {
    Fate fate = Fate::open;
    std::vector<std::uint64_t> gets;
};
using Unit = std::shared_ptr<UnitState>;

/// A unit of work that has been asked to prepare, until it is known to have ended.
struct ModelBranch {
    enum class Stage : std::uint8_t { unknown, prepared, forced_to_commit, forced_to_back_out };

    Unit unit;
    /// Whether it is seldom looked at, so that checkpoints and compaction pass over it.
    bool lingers = false;
    /// What has been confirmed, and what has been asked for since. A crash may leave either.
    Stage stage = Stage::unknown;
    Stage asked = Stage::prepared;
    /// An administrator's name for it. Zero until an audit has seen it.
    std::uint64_t number = 0;
};

/// Applications open all but the last, which only MQPUT1 fills and the administrator empties.
inline constexpr std::array<std::string_view, 4> queue_names{"A", "B", "C", "SINK"};
inline constexpr std::size_t sink = queue_names.size() - 1;

/// Every queue's MAXMSGL. A longer message lies on its queue as segments.
inline constexpr std::size_t longest_segment = 32'768;

struct ModelMessage {
    std::uint64_t number = 0;
    /// The copies of a publication share a body. Each one's number is the body's plus its queue's.
    std::uint64_t body_number = 0;
    std::size_t queue = 0;
    std::int32_t priority = 0;
    CorrelationId correlation_id;
    bool is_persistent = false;
    std::size_t size = 0;
    WallTime expires_at = WallTime::max();

    Unit put_by;
    Unit got_by;
    /// The order of overlapping puts is not defined.
    std::uint64_t put_began = 0;
    std::uint64_t put_ended = UINT64_MAX;
    /// Known once a put or get has returned it.
    MessageId id;
    /// Gets outside syncpoint that asked for it and have not answered.
    int claims = 0;
    std::int32_t deliveries = 0;
    std::int32_t confirmed_backouts = 0;
};

/// The body that the message with this number has. It starts with the number.
Bytes body_of(std::uint64_t number, std::size_t size);

struct Wanted {
    std::size_t queue = 0;
    CorrelationId correlation_id;
    MessageId message_id;
    /// What the handle's selector refuses, if it has one.
    std::optional<std::int32_t> refused_priority;
};

class Model {
public:
    /// What each queue showed, in order, to a browse.
    using Contents = std::vector<std::vector<engine::Delivery>>;

    enum class After : bool { a_pause, a_crash };

    /// Gives the body's number.
    std::uint64_t begin_put(ModelMessage message);
    void end_put(std::uint64_t number, const Outcome<engine::Accepted>& outcome);

    /// The same for a publication, of which the message's queue and all from there to the sink
    /// receive a copy.
    std::uint64_t begin_publication(ModelMessage message);
    void end_publication(std::uint64_t number, bool is_accepted);

    /// Checks that the message could be shown, and is as it was put.
    ModelMessage& check_shown(const Wanted& wanted, const engine::Delivery& delivery, WallTime now);

    /// Checks that no message should have come before this one, or at all if it is null.
    void check_first(const Wanted& wanted, const ModelMessage* delivered, WallTime now) const;

    static void take(ModelMessage& message, const Unit& unit);
    void confirm_backout(const Unit& unit);

    /// Takes everything on a queue into `unit`.
    void take_all(std::size_t queue, const Unit& unit);

    /// With no call in progress, settles every doubt by what is there, and checks that it is
    /// exactly what should be.
    void audit(const Contents& contents, After event, WallTime now);

    /// Valid after an audit.
    [[nodiscard]] std::int32_t depth(std::size_t queue) const;

    /// The first message with at least this number, if its identifier is known.
    ModelMessage* find_from(std::uint64_t number);
    [[nodiscard]] std::uint64_t last_number() const { return last_number_; }
    [[nodiscard]] std::size_t size() const { return messages_.size(); }

private:
    using Present = std::set<std::uint64_t>;

    void end_staging(std::uint64_t number, bool is_accepted);
    void apply_crash();
    void settle_units(const Present& present, WallTime now);
    void check_queue(std::size_t queue, const std::vector<engine::Delivery>& shown, After event,
                     WallTime now);
    void note_id(ModelMessage& message, const MessageId& id);

    std::map<std::uint64_t, ModelMessage> messages_;
    std::set<MessageId> ids_ever_used_;
    std::uint64_t last_number_ = 0;
    std::uint64_t ticks_ = 0;
};

}  // namespace quoin::simulation
